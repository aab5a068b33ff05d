#include <nlohmann/json.hpp>

#include "room/encoding.hpp"
#include "schema/battle.capnp.h"
#include "schema/script.capnp.h"
#include "schema/world.capnp.h"
#include "troupe/client.hpp"
#include "value/mirror.hpp"

namespace troupe::bots {
namespace {

using ScriptUpdate = wire::script::Update::Reader;

ScriptUpdate whole_body(capnp::AnyPointer::Reader body) {
  return body.getAs<wire::script::Update>();
}

template <class Body>
ScriptUpdate script_field(capnp::AnyPointer::Reader body) {
  return body.getAs<Body>().getScript();
}

}  // namespace

struct ScriptMirror::Impl {
  /// Finds the script's update in the body of a snapshot or a frame.
  using FindUpdate = ScriptUpdate (*)(capnp::AnyPointer::Reader body);

  value::Mirror::Update read_update(FindUpdate find, wire::RoomData::Reader data) const {
    value::Mirror::Update update;
    if (find == nullptr) return update;
    const ScriptUpdate in = find(data.getBody());
    if (parts.state) update.state = room::as_bytes(in.getState());
    if (parts.view) update.view = room::as_bytes(in.getView());
    for (const auto name : in.getNames()) update.names.push_back(room::as_string(name));
    return update;
  }

  bool keeps_anything() const { return parts.state || parts.view; }

  Parts parts{};
  FindUpdate in_snapshot = nullptr;
  FindUpdate in_frame = nullptr;
  value::Mirror mirror;
};

ScriptMirror::ScriptMirror(std::string_view kind, Parts parts) : impl_(std::make_unique<Impl>()) {
  impl_->parts = parts;
  if (kind == "script") {
    impl_->in_snapshot = impl_->in_frame = whole_body;
  } else if (kind == "world") {
    impl_->in_snapshot = script_field<wire::world::Snapshot>;
    impl_->in_frame = script_field<wire::world::Frame>;
  } else if (kind == "battle") {
    impl_->in_snapshot = script_field<wire::battle::Snapshot>;
    impl_->in_frame = script_field<wire::battle::Frame>;
  }
}

ScriptMirror::ScriptMirror(ScriptMirror&& other) noexcept = default;
ScriptMirror& ScriptMirror::operator=(ScriptMirror&& other) noexcept = default;
ScriptMirror::~ScriptMirror() = default;

bool ScriptMirror::knows_kind() const {
  return impl_->in_frame != nullptr;
}

void ScriptMirror::apply_snapshot(wire::RoomData::Reader snapshot) {
  if (!impl_->keeps_anything()) return;
  impl_->mirror.apply_snapshot(impl_->read_update(impl_->in_snapshot, snapshot));
}

void ScriptMirror::apply_frame(wire::RoomData::Reader frame) {
  if (!impl_->keeps_anything()) return;
  impl_->mirror.apply_frame(impl_->read_update(impl_->in_frame, frame));
}

bool ScriptMirror::matches(wire::RoomData::Reader snapshot) const {
  value::Mirror fresh;
  fresh.apply_snapshot(impl_->read_update(impl_->in_snapshot, snapshot));
  return fresh.state() == state() && fresh.view() == view();
}

const nlohmann::json& ScriptMirror::state() const {
  return impl_->mirror.state();
}

const nlohmann::json& ScriptMirror::view() const {
  return impl_->mirror.view();
}

}  // namespace troupe::bots

#include "bots/script_mirror.hpp"

#include "room/encoding.hpp"
#include "schema/battle.capnp.h"
#include "schema/world.capnp.h"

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

ScriptMirror::ScriptMirror(std::string_view kind, Parts parts) : parts_(parts) {
  if (kind == "script") {
    in_snapshot_ = in_frame_ = whole_body;
  } else if (kind == "world") {
    in_snapshot_ = script_field<wire::world::Snapshot>;
    in_frame_ = script_field<wire::world::Frame>;
  } else if (kind == "battle") {
    in_snapshot_ = script_field<wire::battle::Snapshot>;
    in_frame_ = script_field<wire::battle::Frame>;
  }
}

value::Mirror::Update ScriptMirror::read_update(FindUpdate find,
                                                wire::RoomData::Reader data) const {
  value::Mirror::Update update;
  if (find == nullptr) return update;
  const ScriptUpdate in = find(data.getBody());
  if (parts_.state) update.state = room::as_bytes(in.getState());
  if (parts_.view) update.view = room::as_bytes(in.getView());
  for (const auto name : in.getNames()) update.names.push_back(room::as_string(name));
  return update;
}

void ScriptMirror::apply_snapshot(wire::RoomData::Reader snapshot) {
  if (parts_.state || parts_.view) mirror_.apply_snapshot(read_update(in_snapshot_, snapshot));
}

void ScriptMirror::apply_frame(wire::RoomData::Reader frame) {
  if (parts_.state || parts_.view) mirror_.apply_frame(read_update(in_frame_, frame));
}

bool ScriptMirror::matches(wire::RoomData::Reader snapshot) const {
  value::Mirror fresh;
  fresh.apply_snapshot(read_update(in_snapshot_, snapshot));
  return fresh.state() == state() && fresh.view() == view();
}

}  // namespace troupe::bots

#pragma once

#include <string_view>

#include "schema/protocol.capnp.h"
#include "schema/script.capnp.h"
#include "value/mirror.hpp"

namespace troupe::bots {

/// Keeps the `state` and `view` of a scripted room, or of a world or battle that has a script.
class ScriptMirror {
 public:
  /// Which of the two it keeps. The other stays empty, and costs nothing.
  struct Parts {
    bool state;
    bool view;
  };

  /// Starts empty. In a room of any other kind it stays so.
  explicit ScriptMirror(std::string_view kind = {}, Parts parts = {true, true});

  bool knows_kind() const { return in_frame_ != nullptr; }

  /// These throw BadValue if the update is malformed or does not fit what came before.
  void apply_snapshot(wire::RoomData::Reader snapshot);
  void apply_frame(wire::RoomData::Reader frame);
  /// Whether the frames since the last snapshot have led to this one.
  bool matches(wire::RoomData::Reader snapshot) const;

  const nlohmann::json& state() const { return mirror_.state(); }
  const nlohmann::json& view() const { return mirror_.view(); }

 private:
  using FindUpdate = wire::script::Update::Reader (*)(capnp::AnyPointer::Reader body);

  value::Mirror::Update read_update(FindUpdate find, wire::RoomData::Reader data) const;

  Parts parts_;
  FindUpdate in_snapshot_ = nullptr;
  FindUpdate in_frame_ = nullptr;
  value::Mirror mirror_;
};

}  // namespace troupe::bots

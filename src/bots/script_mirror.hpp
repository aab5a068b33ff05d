#pragma once

#include <string_view>

#include "schema/protocol.capnp.h"
#include "schema/script.capnp.h"
#include "value/mirror.hpp"

namespace troupe::bots {

/// Keeps the `state` and `view` of a scripted room, or of a world or battle that has a script.
class ScriptMirror {
 public:
  /// Starts empty. In a room of any other kind it stays so.
  explicit ScriptMirror(std::string_view kind = {});

  /// These throw BadValue if the update is malformed or does not fit what came before.
  void apply_snapshot(wire::RoomData::Reader snapshot);
  void apply_frame(wire::RoomData::Reader frame);
  /// Whether the frames since the last snapshot have led to this one.
  bool matches(wire::RoomData::Reader snapshot) const;

  const nlohmann::json& state() const { return mirror_.state(); }
  const nlohmann::json& view() const { return mirror_.view(); }

 private:
  using FindUpdate = wire::script::Update::Reader (*)(capnp::AnyPointer::Reader body);

  FindUpdate in_snapshot_;
  FindUpdate in_frame_;
  value::Mirror mirror_;
};

}  // namespace troupe::bots

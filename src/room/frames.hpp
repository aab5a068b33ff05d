#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "troupe/core.hpp"

namespace troupe::room {

/// Names one attempt of one session to attach to a room. Messages for an older one are ignored.
struct AttachId {
  std::int64_t gateway = 0;  ///< The session's node.
  std::uint64_t serial = 0;

  friend bool operator==(AttachId, AttachId) = default;
};

/// A run of whole messages in `Frames::bytes`, ready for the wire.
struct Slice {
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
};

struct EncodedScene;
using SharedScene = std::shared_ptr<const EncodedScene>;

/// What a frame, a snapshot or a scene says of where and when it is from.
struct RoomTick {
  std::int64_t room = 0;
  std::uint32_t epoch = 0;
  std::uint64_t tick = 0;
};

/// `out` is a builder of wire::RoomData, or of a struct with the same fields.
template <class Builder>
void write_room_tick(const RoomTick& when, Builder out) {
  out.setRoom(when.room);
  out.setEpoch(when.epoch);
  out.setTick(when.tick);
}

template <class Reader>
RoomTick read_room_tick(Reader in) {
  return {static_cast<std::int64_t>(in.getRoom()), in.getEpoch(), in.getTick()};
}

/// What one session is to send after a tick: the scene, `view`, the chat, `own` and the ack.
struct Delivery {
  AttachId attach_id;
  Slice view;
  Slice own;
  std::uint32_t ack = 0;
  std::uint32_t last_refused = 0;  ///< The highest input that `own` refuses, or 0.
  bool has_ack = false;
  bool has_scene = false;
  bool is_malformed = false;  ///< The player sent an input that the room could not read.
};

/// All that a room says in one tick. Sessions share it, so what several see is encoded once.
struct Frames {
  Bytes bytes;
  Slice chat;
  std::vector<Delivery> deliveries;
  SharedScene scene;  ///< Null unless a delivery has it.
  RoomTick when;      ///< For the scene's message.

  ByteSpan operator[](Slice slice) const { return {bytes.data() + slice.offset, slice.size}; }
};

}  // namespace troupe::room

#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "troupe/core.hpp"

namespace troupe::room {

/// Identifies one attempt of one session to attach to a room. Messages for an older attempt are
/// ignored.
struct AttachId {
  std::int64_t gateway = 0;  ///< The session's node.
  std::uint64_t serial = 0;

  friend bool operator==(AttachId, AttachId) = default;
};

/// A range of `Frames::bytes`. It holds whole messages, which are ready to be sent.
struct Slice {
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
};

struct EncodedScene;
using SharedScene = std::shared_ptr<const EncodedScene>;

/// The room and the tick that a frame, a snapshot or a scene is from.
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

/// What one session sends its client after a tick. The order is: the scene, `view`, the chat,
/// `own`, and the acknowledgement.
struct Delivery {
  AttachId attach_id;
  Slice view;  ///< The frame that this player shares with others.
  Slice own;   ///< The messages for this player alone.
  std::uint32_t ack = 0;
  std::uint32_t last_refused = 0;  ///< The highest input that `own` refuses, or 0.
  bool has_ack = false;
  bool has_scene = false;
  bool is_malformed = false;  ///< The player sent an input that the room could not read.
};

/// All that a room sends in one tick. Its sessions share this object, so whatever several of them
/// send is encoded only once.
struct Frames {
  Bytes bytes;
  Slice chat;
  std::vector<Delivery> deliveries;
  SharedScene scene;  ///< Null unless a delivery has it.
  RoomTick when;      ///< Sessions need it to write the scene's message.

  ByteSpan operator[](Slice slice) const { return {bytes.data() + slice.offset, slice.size}; }
};

}  // namespace troupe::room

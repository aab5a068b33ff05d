#pragma once

#include <boost/container/small_vector.hpp>
#include <optional>
#include <vector>

#include "room/frames.hpp"
#include "room/machine.hpp"
#include "schema/protocol.capnp.h"

namespace troupe::room {

/// What a room has yet to send to one attached session.
struct PendingOutput {
  AttachId attach_id;
  bool needs_everything = true;  ///< The session needs a scene and a snapshot, in place of frames.
  bool wants_snapshot = false;   ///< It has asked for a snapshot, which follows the frames.
  bool is_malformed = false;     ///< It has sent an input that the room could not read.
  std::optional<InputNumber> ack;

  /// The client may already have been told of the refusals of inputs up to this one, before the
  /// room was restored. Those are not sent a second time.
  InputNumber refusals_sent_up_to = 0;

  InputNumber last_refused = 0;  ///< The highest input that `own_messages` refuses.
  Bytes own_messages;            ///< Framed messages for this player alone.

  void refuse(InputNumber input, std::string_view reason);
};

/// Encodes one tick of a room for its sessions. Each view's frame is encoded once, however many
/// players share it.
class FrameEncoder {
 public:
  FrameEncoder(RoomId room, Epoch epoch, Machine& machine, const TickOutcome& outcome,
               Frames& frames);

  /// Adds the session's delivery to the frames, and clears `pending`. Returns false if there is
  /// nothing to send to the session.
  bool encode_for(ObjectId player, PendingOutput& pending);

 private:
  template <class Write>
  Slice add_room_data(wire::RoomData::Builder (wire::ServerMessage::Builder::*init)(), Write write);
  Slice view_frame(std::uint32_t view);
  Slice slice_from(std::size_t start) const;

  Machine& machine_;
  bool content_switched_;
  Frames& frames_;
  boost::container::small_vector<std::optional<Slice>, 1> views_;
};

}  // namespace troupe::room

#pragma once

#include <optional>
#include <vector>

#include "room/frames.hpp"
#include "room/machine.hpp"
#include "schema/protocol.capnp.h"

namespace troupe::room {

/// What a room owes one attached session.
struct Recipient {
  AttachId attach_id;
  bool needs_everything = true;  ///< A scene and a snapshot, in place of frames.
  bool wants_snapshot = false;   ///< After the frames.
  bool is_malformed = false;
  std::optional<InputNumber> ack;
  InputNumber refused_before = 0;  ///< Inputs up to this may have had their one refusal.
  InputNumber last_refused = 0;    ///< The highest input that `notices` refuses.
  Bytes notices;                   ///< Framed messages for this player alone.

  void refuse(InputNumber input, std::string_view reason);
};

/// Encodes one tick of a room for its viewers: each view once, however many share it.
class FrameEncoder {
 public:
  FrameEncoder(RoomId room, Epoch epoch, Machine& machine, const TickOutcome& outcome,
               Frames& frames);

  /// Adds the viewer's delivery to the frames and clears its debts. False if it has none.
  bool encode_for(ObjectId player, Recipient& viewer);

 private:
  template <class Write>
  Slice add(wire::RoomData::Builder (wire::ServerMessage::Builder::*init)(), Write write);
  Slice view(std::uint32_t view);
  Slice since(std::size_t start) const;

  Machine& machine_;
  bool content_switched_;
  Frames& frames_;
  boost::container::small_vector<std::optional<Slice>, 1> views_;
};

}  // namespace troupe::room

#pragma once

#include "actors/interfaces.hpp"

/// The messages of each tick: inputs go from the sessions to their room, and frames come back.
namespace troupe::actors {

/// One input of a player, such as a step, a cast, a chat line or a request to leave.
struct SubmitInput {
  AttachId attach_id;
  room::Input input;
};

/// Game inputs that have crossed a link together. A crowded room gets hundreds of them in each
/// tick, so they share one message.
struct InputBatch {
  struct Entry {
    std::uint64_t attach_serial = 0;
    ObjectId player{};
    room::GameInput input;
  };

  std::vector<Entry> entries;
};

/// Asks the room for a snapshot after its next tick.
struct ResyncRequest {
  AttachId attach_id;
  ObjectId player{};
};

/// The time that a room has booked with its loop's Ticker has come.
struct TickDue {};

/// What one player gets of one tick: moves, casts, damage, deaths, respawns and projectiles, and
/// the acknowledgement of its inputs.
struct DeliverFrame {
  std::shared_ptr<const room::Frames> frames;  ///< All of the room's sessions share these bytes.
  std::size_t delivery = 0;                    ///< The player's index in `frames->deliveries`.
};

/// One tick, for all of the room's sessions on the other side of a link. The link on that side
/// sends each of them a DeliverFrame.
struct RelayFrames {
  std::shared_ptr<const room::Frames> frames;
};

}  // namespace troupe::actors

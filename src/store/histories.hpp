#pragma once

#include <optional>

#include "room/history.hpp"
#include "store/transaction.hpp"

/// Reading back what rooms have stored.
namespace troupe::store {

/// All that a room's owner needs to run it.
struct StoredRoom {
  struct Guest {
    room::Guest who;
    room::Standing standing;
  };

  Room room;
  std::string content;  ///< The hash of the content that it needs.
  Bytes checkpoint;     ///< Empty if it has never run.
  Bytes journal;        ///< Reaches from the checkpoint, or before it, to `room.tick`.
  std::vector<Guest> guests;
};

std::optional<StoredRoom> read_room(Database& db, RoomId room, NodeId owner);

/// How far a running or an ended room had come at its node's last periodic commit.
std::optional<Tick> last_stored_tick(Database& db, RoomId room);

/// The kept history of a running or an ended room.
std::optional<room::History> read_history(Database& db, RoomId room);

/// Rooms that ended before `ended_before`, and failed ones beyond the newest hundred.
std::vector<RoomId> histories_to_forget(Database& db, std::int64_t ended_before);
void forget_history(Transaction& tx, RoomId room);

}  // namespace troupe::store

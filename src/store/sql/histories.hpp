#pragma once

#include <optional>
#include <set>
#include <span>

#include "room/history.hpp"
#include "store/record.hpp"
#include "store/sql/database.hpp"

/// Rooms' journals and checkpoints. Only a room's owner writes its history.
namespace troupe::store {

/// All that a room's owner needs to run it.
struct StoredRoom {
  /// An account that has entered the room, as the database has it.
  struct Player {
    room::PlayerVisit who;
    room::AccountState account_state;
  };

  Room room;
  std::string content;  ///< The hash of the content that it needs.
  Bytes checkpoint;     ///< Empty if it has never run.
  Bytes journal;        ///< The inputs from the checkpoint, or from before it, up to `room.tick`.
  std::vector<Player> players;

  std::optional<Service> service;
  std::int64_t now = 0;  ///< By the database's clock.
};

/// Queues the statements in the caller's transaction.
/// Writes the records' journals and checkpoints, and deletes the history that is too old.
void write_histories(Database& db, std::span<const RoomRecord> records);

/// Queues a journal row and its deletion, so that a node with nothing to store still finds out
/// whether it could. `tick` must differ each time.
void probe_journal_write(Database& db, NodeId node, Tick tick);

/// Reads those of the rooms that have not ended, in at most two round trips. For a room that is
/// running, call it after begin_reading(), so that its checkpoint and its journal fit each other.
std::map<RoomId, StoredRoom> read_rooms(Database& db, const std::set<RoomId>& rooms);

std::optional<Bytes> read_last_checkpoint(Database& db, RoomId room);

/// How far a running, a sleeping or an ended room had come at its node's last periodic commit.
std::optional<Tick> last_stored_tick(Database& db, RoomId room);

/// The kept history of a running, a sleeping or an ended room.
std::optional<room::History> read_history(Database& db, RoomId room);

/// Queues the statements in the caller's transaction.
void erase_histories(Database& db, const std::vector<RoomId>& rooms);

/// Deletes the histories of some rooms that ended before `ended_before`. Those of the newest
/// hundred failed rooms are kept. It commits, and returns whether more may be due.
bool delete_old_histories(Database& db, std::int64_t ended_before);

}  // namespace troupe::store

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
  struct Player {
    room::PlayerVisit who;
    room::AccountState account_state;
  };

  Room room;
  std::string content;  ///< The hash of the content that it needs.
  Bytes checkpoint;     ///< Empty if it has never run.
  Bytes journal;        ///< Reaches from the checkpoint, or before it, to `room.tick`.
  std::vector<Player> players;

  std::optional<Service> service;
  std::int64_t now = 0;  ///< By the database's clock.
};

/// Queues the statements in the caller's transaction.
void write_histories(Database& db, std::span<const RoomRecord> records);

/// Queues a journal row and its deletion, so that a node with nothing to store still finds out
/// whether it could. Give a new `tick` each time.
void probe_journal_write(Database& db, NodeId node, Tick tick);

/// Those of the rooms that have not ended, in at most two round trips. For a room that is running,
/// call it after begin_reading().
std::map<RoomId, StoredRoom> read_rooms(Database& db, const std::set<RoomId>& rooms);

std::optional<Bytes> read_last_checkpoint(Database& db, RoomId room);

/// How far a running, a sleeping or an ended room had come at its node's last periodic commit.
std::optional<Tick> last_stored_tick(Database& db, RoomId room);

/// The kept history of a running, a sleeping or an ended room.
std::optional<room::History> read_history(Database& db, RoomId room);

/// Queues the statements in the caller's transaction.
void erase_histories(Database& db, const std::vector<RoomId>& rooms);

/// Deletes the histories of some rooms that ended before `ended_before`, and of failed ones beyond
/// the newest hundred. It commits, and returns whether more may be due.
bool delete_old_histories(Database& db, std::int64_t ended_before);

}  // namespace troupe::store

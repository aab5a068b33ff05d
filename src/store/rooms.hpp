#pragma once

#include <map>
#include <optional>
#include <span>

#include "store/transaction.hpp"

/// The directory of rooms, and who owns each.
namespace troupe::store {

struct Holdings {
  std::int64_t rooms = 0;
  std::int64_t seats = 0;
};

struct RoomFilter {
  RoomId after = 0;
  std::int64_t limit = 100;
  bool public_only = false;
  std::string search;  ///< An id, or part of a name.
  NodeId owner = 0;
};

/// A room that has ended and whose history is still kept.
struct PastRoom {
  RoomId id = 0;
  std::string name;
  Tick tick = 0;
  std::int64_t ended_at = 0;
  std::string failure;  ///< Empty unless it failed.
};

std::optional<Room> find_room(Database& db, RoomId room);

/// The oldest public room of that name with a free seat, on a node that is not busy.
std::optional<Room> find_vacant_room(Database& db, const std::string& name,
                                     const std::string& blueprint);

std::vector<Room> list_rooms(Database& db, const RoomFilter& filter);
std::vector<Room> list_orphans(Database& db);
std::vector<RoomId> rooms_to_open(Database& db, NodeId owner);
std::map<NodeId, Holdings> holdings_by_node(Database& db);
std::vector<PastRoom> list_failed_rooms(Database& db);

std::int64_t count_rooms_created_by(Database& db, const std::string& account);

/// Gives the room an id, a seed and an owner, or returns why no node can take it. It starts to run
/// when its first player attaches.
const char* create_room(Transaction& tx, Room& room);

/// Starts the room's next epoch, on `owner`.
void assign_room(Transaction& tx, RoomId room, NodeId owner, Tick tick);

void orphan_rooms(Transaction& tx, NodeId owner, std::span<const RoomProgress> progress);

/// Gives each orphan to a node that can run it. Returns how many found one.
int adopt_orphans(Transaction& tx);

/// Takes the room out of the directory and frees every seat in it. Its history stays a while.
void end_room(Transaction& tx, RoomId room, Tick tick, const std::string& failure);

/// Ends the rooms to which nobody came.
void end_unwanted_rooms(Transaction& tx);

}  // namespace troupe::store

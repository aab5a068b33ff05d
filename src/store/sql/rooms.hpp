#pragma once

#include <map>
#include <optional>
#include <set>

#include "store/model.hpp"
#include "store/sql/database.hpp"

/// Looking at rooms without locking them. To change a room, use a Transaction.
namespace troupe::store {

/// What the database has assigned to one node.
struct NodeOccupancy {
  std::int64_t rooms = 0;
  std::int64_t seats = 0;
};

struct RoomFilter {
  RoomId after = 0;
  std::int64_t limit = 100;
  bool public_only = false;  ///< Leaves out private, locked and portal-only rooms.
  std::string search;        ///< An id, or part of a name in any case.
  NodeId owner = 0;
};

std::optional<Room> find_room(Database& db, RoomId room);

/// It also finds a room that has ended, while its history is kept.
std::optional<std::string> find_room_name(Database& db, RoomId room);

/// Queues the query. `rooms` is filled by the next sync().
void select_rooms(Database& db, const RoomFilter& filter, std::vector<Room>& rooms);

/// The owner, or 0, of each of these rooms that has not ended.
std::map<RoomId, NodeId> find_owners(Database& db, const std::set<RoomId>& rooms);

/// The rooms of these nodes and those without an owner, the fullest first.
std::vector<Room> list_orphans(Database& db, std::vector<NodeId> dead_nodes);

/// The rooms that have never run, and that no seat or invitation waits for.
std::set<RoomId> list_unwanted_rooms(Database& db);

/// Whether each room that runs, or is about to, has either taken this content or declined it.
bool have_all_rooms_answered(Database& db, const std::string& content);

/// One of the node's rooms for each combination of kind, state version and content.
std::vector<Room> sample_rooms_of(Database& db, NodeId node);

std::map<NodeId, NodeOccupancy> occupancy_by_node(Database& db);
std::vector<PastRoom> list_failed_rooms(Database& db);

/// The rooms that have ended and still have a history, in the order of their ids.
std::vector<PastRoom> list_ended_rooms(Database& db, RoomId after, std::int64_t limit);

/// Queues the deletion of the tickets and invitations that have expired.
void expire_tickets_and_invitations(Database& db, std::int64_t now);

}  // namespace troupe::store

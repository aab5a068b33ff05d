#include "store/sql/rooms.hpp"

#include "store/sql/tables.hpp"

namespace troupe::store {

std::optional<Room> find_room(Database& db, RoomId room) {
  return first_of(query_rows<Room>(db, "id = $1", {room}));
}

std::optional<std::string> find_room_name(Database& db, RoomId room) {
  auto row = db.first(
      "SELECT name FROM rooms WHERE id = $1 UNION SELECT name FROM past_rooms WHERE id = $1",
      {room});
  return row ? std::optional(row->text()) : std::nullopt;
}

void select_rooms(Database& db, const RoomFilter& filter, std::vector<Room>& rooms) {
  // As plain text in the statement, this lets a player's listing skip the private rooms by an
  // index.
  const std::string scope =
      filter.public_only ? "is_private = 0 AND is_locked = 0 AND needs_portal = 0 AND " : "";
  select_rows<Room>(
      db, scope + R"(id > $1 AND $3 IN (owner, 0)
        AND ($4 IN ('', CAST(id AS TEXT)) OR strpos(search_text, $5) > 0)
        ORDER BY id LIMIT $2)",
      {filter.after, filter.limit, filter.owner, filter.search, fold_case(filter.search)},
      [&rooms](Room room) { rooms.push_back(std::move(room)); });
}

std::map<RoomId, NodeId> find_owners(Database& db, const std::set<RoomId>& rooms) {
  std::map<RoomId, NodeId> owners;
  for (Row& row : db.query("SELECT id, owner FROM rooms WHERE id = ANY($1)", {list_of(rooms)})) {
    const RoomId room = row.number();
    owners[room] = row.number();
  }
  return owners;
}

std::vector<Room> list_orphans(Database& db, std::vector<NodeId> dead_nodes) {
  dead_nodes.push_back(0);
  return query_rows<Room>(db, "owner = ANY($1) ORDER BY seats DESC", {list_of(dead_nodes)});
}

std::set<RoomId> list_unwanted_rooms(Database& db) {
  std::set<RoomId> rooms;
  for (Row& row :
       db.query(R"(SELECT id FROM rooms WHERE state_version = 0 AND seats = 0 AND is_service = 0
                              AND (SELECT count(*) FROM invitations WHERE room = rooms.id) = 0
                              LIMIT 1000)")) {
    rooms.insert(row.number());
  }
  return rooms;
}

bool have_all_rooms_answered(Database& db, const std::string& content) {
  return !db.first(R"(SELECT id FROM rooms WHERE content <> $1 AND declined_content <> $1
                      AND owner <> 0 AND (state_version <> 0 OR seats > 0) LIMIT 1)",
                   {content});
}

std::vector<Room> sample_rooms_of(Database& db, NodeId node) {
  return query_rows<Room>(
      db,
      "id IN (SELECT min(id) FROM rooms WHERE owner = $1 GROUP BY kind, state_version, content)",
      {node});
}

std::map<NodeId, NodeOccupancy> occupancy_by_node(Database& db) {
  std::map<NodeId, NodeOccupancy> occupancy;
  for (Row& row :
       db.query("SELECT owner, count(*), CAST(sum(seats) AS BIGINT) FROM rooms GROUP BY owner")) {
    const NodeId owner = row.number();
    occupancy[owner] = {row.number(), row.number()};
  }
  return occupancy;
}

std::vector<PastRoom> list_failed_rooms(Database& db) {
  return query_rows<PastRoom>(db, "has_failed = 1 ORDER BY ended_at DESC");
}

std::vector<PastRoom> list_ended_rooms(Database& db, RoomId after, std::int64_t limit) {
  return query_rows<PastRoom>(db, R"(
      id > $1 AND EXISTS (SELECT 1 FROM checkpoints WHERE room = past_rooms.id)
      ORDER BY id LIMIT $2)",
                              {after, limit});
}

void expire_tickets_and_invitations(Database& db, std::int64_t now) {
  db.execute("DELETE FROM tickets WHERE expires <= $1", {now});
  db.execute("DELETE FROM invitations WHERE expires <= $1", {now});
}

}  // namespace troupe::store

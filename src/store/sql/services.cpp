#include "store/sql/services.hpp"

#include "store/sql/histories.hpp"
#include "store/sql/tables.hpp"

namespace troupe::store {

std::optional<Service> find_service(Database& db, const std::string& address) {
  return first_of(query_rows<Service>(db, "address = $1", {address}));
}

std::vector<Service> list_services(Database& db, const ServiceFilter& filter) {
  // Few of the services are awake, so those are found through their rooms.
  const std::string scope =
      filter.awake_only ? "room = ANY(ARRAY(SELECT id FROM rooms WHERE is_service = 1)) AND " : "";
  return query_rows<Service>(
      db, scope + "address > $1 AND strpos(search_text, $3) > 0 ORDER BY address LIMIT $2",
      {filter.after, filter.limit, fold_case(filter.search)});
}

std::int64_t count_services(Database& db) {
  return db.number("SELECT count(*) FROM services");
}

std::int64_t count_awake_services(Database& db) {
  return db.number("SELECT count(*) FROM rooms WHERE is_service = 1");
}

std::map<RoomId, ServiceSize> measure_services(Database& db, const std::set<RoomId>& rooms) {
  std::map<RoomId, ServiceSize> sizes;
  for (Row& row : db.query(R"(
         SELECT room, coalesce((SELECT CAST(length(state) AS BIGINT) FROM checkpoints
                                WHERE room = services.room AND is_delta = 0
                                ORDER BY tick DESC LIMIT 1), 0),
                (SELECT count(*) FROM inbox WHERE room = services.room)
         FROM services WHERE room = ANY($1))",
                           {list_of(rooms)})) {
    ServiceSize& size = sizes[row.number()];
    size = {row.number(), row.number()};
  }
  return sizes;
}

std::set<RoomId> list_due_services(Database& db, std::int64_t now, std::int64_t limit) {
  std::set<RoomId> rooms;
  for (Row& row : db.query(R"(SELECT room FROM services WHERE wakes_at <> 0 AND wakes_at <= $1
                              ORDER BY wakes_at LIMIT $2)",
                           {now, limit})) {
    rooms.insert(row.number());
  }
  return rooms;
}

std::optional<Bytes> read_sleeping_service(Database& db, RoomId room) {
  if (!db.first("SELECT room FROM services WHERE room = $1", {room})) return std::nullopt;
  return read_last_checkpoint(db, room);
}

}  // namespace troupe::store

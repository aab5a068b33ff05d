#include "store/sql/services.hpp"

#include "store/sql/tables.hpp"

namespace troupe::store {

std::optional<Service> find_service(Database& db, const std::string& address) {
  return first_of(query_rows<Service>(db, "address = $1", {address}));
}

std::vector<Service> list_services(Database& db, const std::string& after, std::int64_t limit,
                                   const std::string& blueprint) {
  return query_rows<Service>(db, "address > $1 AND $3 IN ('', blueprint) ORDER BY address LIMIT $2",
                             {after, limit, blueprint});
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

std::optional<Value> read_service_state(Database& db, const std::string& address,
                                        const room::Registry& kinds,
                                        const room::ContentSource& contents) {
  auto row = db.first(R"(SELECT state FROM checkpoints
                         WHERE room = (SELECT room FROM services WHERE address = $1)
                         ORDER BY tick DESC LIMIT 1)",
                      {address});
  if (!row) return std::nullopt;
  return room::Machine::restore(row->bytes(), kinds, contents).simulation().inspect();
}

}  // namespace troupe::store

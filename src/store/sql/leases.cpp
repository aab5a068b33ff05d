#include "store/sql/leases.hpp"

#include <nlohmann/json.hpp>

#include "room/encoding.hpp"
#include "schema/stored.capnp.h"

namespace troupe::store {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MissingRules, content, kind)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(NodeReport, state, content, is_busy, can_store,
                                                is_storing, has_given_up, missing_rules, written_at,
                                                lease_ms, sessions, links, rooms, seats, load,
                                                ticks, tick_us, frames, bytes_sent)

std::string encode_report(const NodeReport& report) {
  return nlohmann::json(report).dump();
}

NodeReport decode_report(const std::string& json) {
  return nlohmann::json::parse(json).get<NodeReport>();
}

void raise_lease_counter(Database& db, NodeId node) {
  db.execute(R"(UPDATE leases SET counter = counter + 1 WHERE node = $1
                AND counter = (SELECT counter FROM leases WHERE node = $1 ORDER BY counter DESC LIMIT 1))",
             {node});
}

void write_heartbeat(Database& db, NodeId node, const NodeReport& report) {
  db.execute(R"(UPDATE leases SET counter = counter + 1, report = $2 WHERE node = $1
                AND counter = (SELECT counter FROM leases WHERE node = $1 ORDER BY counter DESC LIMIT 1))",
             {node, encode_report(report)});
}

void write_progress(Database& db, NodeId node, std::span<const RoomProgress> rooms) {
  capnp::MallocMessageBuilder message(rooms.size() * 3 + 8);
  auto list = message.initRoot<stored::NodeProgress>().initRooms(rooms.size());
  for (unsigned i = 0; i < rooms.size(); ++i) {
    list[i].setId(rooms[i].room);
    list[i].setTick(rooms[i].tick);
    list[i].setLoad(rooms[i].load);
  }
  db.execute(R"(UPDATE progress SET number = number + 1, rooms = $2 WHERE node = $1
                AND number = (SELECT number FROM progress WHERE node = $1
                              ORDER BY number DESC LIMIT 1))",
             {node, room::pack(message)});
}

std::vector<RoomProgress> read_progress(Database& db, NodeId node) {
  auto row =
      db.first("SELECT rooms FROM progress WHERE node = $1 ORDER BY number DESC LIMIT 1", {node});
  const Bytes bytes = row ? row->bytes() : Bytes();
  if (bytes.empty()) return {};
  std::vector<RoomProgress> rooms;
  room::PackedReader message(bytes);
  for (const auto entry : message.root<stored::NodeProgress>().getRooms()) {
    rooms.push_back({entry.getId(), entry.getTick(), entry.getLoad()});
  }
  return rooms;
}

}  // namespace troupe::store

#include <fmt/format.h>

#include "admin/endpoint.hpp"
#include "admin/health.hpp"
#include "core/text.hpp"
#include "store/sql/account_locks.hpp"
#include "store/sql/accounts.hpp"
#include "store/sql/contents.hpp"
#include "store/sql/nodes.hpp"
#include "store/sql/rooms.hpp"

namespace troupe::admin {
namespace {

/// The node's state, or a more urgent or more exact word for it.
const char* condition_of(store::Database& db, const store::Node& node, std::int64_t now) {
  if (is_silent(node, now)) return "silent";
  if (!node.report.is_storing) return "failing";
  if (node.state == store::NodeState::draining && is_drained(db, node)) return "drained";
  return name_of(node.state);
}

Json describe_node(store::Database& db, const store::Node& node, store::NodeOccupancy occupancy,
                   std::int64_t now) {
  const char* role = node.kinds.empty() ? "gateway" : node.is_gateway ? "both" : "rooms";
  return {{"name", node.name},
          {"generation", node.generation},
          {"state", name_of(node.state)},
          {"condition", condition_of(db, node, now)},
          {"role", role},
          {"busy", node.report.is_busy},
          {"host", node.address.host},
          {"port", node.address.port},
          {"console", node.console_url},
          {"pid", node.pid},
          {"release", node.release},
          {"content", node.report.content},
          {"uptime_ms", now - node.started_at},
          {"reported_at", node.report.written_at},
          {"lease_ms", node.report.written_at + node.report.lease_ms - now},
          {"rooms", occupancy.rooms},
          {"players", occupancy.seats},
          {"sessions", node.report.sessions},
          {"links", node.report.links},
          {"load_us", node.report.load},
          {"ticks", node.report.ticks},
          {"tick_us", node.report.tick_us},
          {"frames", node.report.frames},
          {"bytes_sent", node.report.bytes_sent}};
}

Json describe_dead_nodes(store::Database& db, const std::vector<store::Node>& live) {
  Json list = Json::array();
  for (const store::NodeDeath& death : list_deaths(db)) {
    const bool is_back = std::ranges::count(live, death.name, &store::Node::name) > 0;
    list.push_back({{"name", death.name},
                    {"generation", death.generation},
                    {"died_at", death.last_seen_at},
                    {"rooms_went_to", death.taken_rooms},
                    {"rooms_waiting", death.waiting_rooms},
                    {"back", is_back},
                    {"text", describe_death(death, is_back)}});
  }
  return list;
}

Json get_status(const ApiRequest& request) {
  store::Database& db = request.db;
  db.begin_reading();
  // The clock is read first, or a slow query would make the nodes look silent.
  const std::int64_t now = db.now_ms();
  const std::vector<store::Node> nodes = list_nodes(db);
  auto occupancy = occupancy_by_node(db);
  Json status{{"nodes", Json::array()}, {"failed_rooms", Json::array()}};
  status["content"] = current_content(db);
  status["rooms_without_node"] = occupancy[0].rooms;
  status["dead_nodes"] = describe_dead_nodes(db, nodes);
  status["warnings"] = warnings_about(nodes, request.settings.node_name, now);
  for (const auto& [table, is_whole_table] : store::find_account_locks(db)) {
    status["warnings"].push_back(
        fmt::format("A client of the database has locked {}the table {}, which holds up logins.",
                    is_whole_table ? "" : "rows of ", table));
  }
  status["served_by"] = request.settings.node_name;
  status["now"] = now;
  for (const store::Node& node : nodes) {
    status["nodes"].push_back(describe_node(db, node, occupancy[node.id], now));
  }
  for (const store::PastRoom& room : list_failed_rooms(db)) {
    status["failed_rooms"].push_back(
        {{"id", room.id}, {"name", room.name}, {"failure", room.failure}});
  }
  db.commit();
  return status;
}

Json post_dismiss(const ApiRequest& request) {
  const std::string name = require_plain_line(request.resource, max_chat_bytes, "a node's name");
  if (!dismiss_deaths(request.db, name, request.number("generation", INT64_MAX))) {
    throw ApiError(404, fmt::format("no node called '{}' has died lately", name));
  }
  return {{"node", name}, {"dismissed", true}};
}

}  // namespace

bool is_drained(store::Database& db, const store::Node& node) {
  return node.report.state != store::NodeState::live && node.report.sessions == 0 &&
         occupancy_by_node(db)[node.id].rooms == 0 && count_logins(db, node.id) == 0;
}

std::vector<Endpoint> status_endpoints() {
  return {{"GET", {"status"}, get_status}, {"POST", {"nodes", "*", "dismiss"}, post_dismiss}};
}

}  // namespace troupe::admin

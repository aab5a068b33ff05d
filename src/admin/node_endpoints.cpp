#include <fmt/format.h>

#include "admin/endpoint.hpp"
#include "content/load.hpp"
#include "store/placement.hpp"
#include "store/reload.hpp"
#include "store/sql/accounts.hpp"
#include "store/sql/actions.hpp"
#include "store/sql/contents.hpp"
#include "store/sql/locks.hpp"
#include "store/sql/nodes.hpp"
#include "store/sql/rooms.hpp"

namespace troupe::admin {
namespace {

using namespace std::chrono_literals;

Json describe_node(const store::Node& node, store::Holdings held, std::int64_t now) {
  const char* role = node.kinds.empty() ? "gateway" : node.is_gateway ? "both" : "rooms";
  return {{"name", node.name},
          {"generation", node.generation},
          {"state", name_of(node.state)},
          {"role", role},
          {"busy", node.report.is_busy},
          {"host", node.address.host},
          {"port", node.address.port},
          {"pid", node.pid},
          {"release", node.release},
          {"content", node.report.content},
          {"uptime_ms", now - node.started_at},
          {"lease_ms", node.report.written_at + node.report.lease_ms - now},
          {"rooms", held.rooms},
          {"players", held.seats},
          {"sessions", node.report.sessions},
          {"links", node.report.links},
          {"load_us", node.report.load},
          {"ticks", node.report.ticks},
          {"tick_us", node.report.tick_us},
          {"frames", node.report.frames},
          {"bytes_sent", node.report.bytes_sent}};
}

Json get_status(const ApiCall& call) {
  store::Database& db = call.db;
  db.begin_reading();
  auto holdings = holdings_by_node(db);
  Json status{{"nodes", Json::array()},
              {"content", current_content(db)},
              {"rooms_without_node", holdings[0].rooms},
              {"failed_rooms", Json::array()}};
  const std::int64_t now = db.now_ms();
  for (const store::Node& node : list_nodes(db)) {
    status["nodes"].push_back(describe_node(node, holdings[node.id], now));
  }
  for (const store::PastRoom& room : list_failed_rooms(db)) {
    status["failed_rooms"].push_back(
        {{"id", room.id}, {"name", room.name}, {"failure", room.failure}});
  }
  db.commit();
  return status;
}

void expect_hosts_for_rooms_of(store::Database& db, const store::Node& source,
                               const std::vector<store::Node>& nodes) {
  store::Placement others;
  others.update(nodes, current_content(db));
  others.remove({source.id});
  for (const store::Room& room : sample_rooms_of(db, source.id)) {
    if (others.has_host_for(room)) continue;
    throw Refused(
        409, fmt::format("no other node has the rules for room {} of {}", room.id, source.name));
  }
}

Json post_drain(const ApiCall& call) {
  // Under this lock, two drains cannot each count on the other's node.
  call.db.begin();
  call.db.lock({store::lock_key::membership}, store::Database::LockMode::exclusive);
  const store::Node source = call.node(call.subject);
  const auto nodes = list_nodes(call.db);
  const auto another = [&](bool (store::Node::*takes)() const) {
    return std::ranges::any_of(
        nodes, [&](const store::Node& other) { return other.id != source.id && (other.*takes)(); });
  };
  if (!source.kinds.empty() && !another(&store::Node::takes_rooms)) {
    throw Refused(409, fmt::format("no other node can take the rooms of {}", source.name));
  }
  if (source.is_gateway && !another(&store::Node::takes_clients)) {
    throw Refused(409, fmt::format("no other node can take the clients of {}", source.name));
  }
  expect_hosts_for_rooms_of(call.db, source, nodes);
  set_node_state(call.db, source.id, store::NodeState::draining);
  call.db.commit();
  wait_until(source.name + " to be empty", 60s, [&] {
    const store::NodeReport report = call.node(source.name).report;
    return report.state != store::NodeState::live && report.sessions == 0 &&
           holdings_by_node(call.db)[source.id].rooms == 0 && count_logins(call.db, source.id) == 0;
  });
  return {{"node", source.name}, {"state", "draining"}};
}

Json post_undrain(const ApiCall& call) {
  const store::NodeId node = call.node(call.subject).id;
  call.db.begin();
  set_node_state(call.db, node, store::NodeState::live);
  call.db.commit();
  wait_until(call.subject + " to be live", 10s,
             [&] { return call.node(call.subject).report.state == store::NodeState::live; });
  return {{"node", call.subject}, {"state", "live"}};
}

/// The request's own archive, or else this node's content folder.
Bytes checked_archive(const ApiCall& call) {
  const ApiSettings& settings = call.settings;
  content::Loaded loaded{.archive = copy_of(bytes_of(call.request.body))};
  if (loaded.archive.empty()) {
    loaded = content::load_folder(settings.content, settings.kinds.names());
  } else {
    loaded.bundle = content::load_new_archive(loaded.archive);
  }
  settings.kinds.check(*loaded.bundle);
  if (loaded.bundle->blueprints.empty())
    throw Refused(422, "the content lists no rooms in rooms.csv");
  for (const auto& [name, blueprint] : loaded.bundle->blueprints) {
    if (settings.kinds.find(blueprint.kind) != nullptr) continue;
    throw Refused(422,
                  fmt::format("this node has no room kind '{}', for {}", blueprint.kind, name));
  }
  return std::move(loaded.archive);
}

/// Waits for the rooms to take or decline the content, and adds those that differ from it.
void add_unchanged_rooms(const ApiCall& call, const std::string& hash, Json& answer) {
  constexpr std::size_t most_listed = 1000;
  // A room that takes longer is listed as such.
  const auto give_up_at = std::chrono::steady_clock::now() + 5s;
  wait_until("the rooms to take the new content", 60s, [&] {
    return have_all_rooms_answered(call.db, hash) || std::chrono::steady_clock::now() > give_up_at;
  });
  const auto content = call.inspector.content(call.db, hash);
  std::vector<store::Room> rooms;
  select_rooms(call.db, {.limit = INT32_MAX}, rooms);
  call.db.sync();
  // Battles decline every reload, and must not push the other rooms off the list.
  std::ranges::stable_partition(rooms, [](const store::Room& room) { return !room.is_private; });

  std::size_t count = 0;
  Json listed = Json::array();
  for (const store::Room& room : rooms) {
    const std::string why = why_unchanged(room, *content, call.inspector.kinds());
    if (why.empty() || ++count > most_listed) continue;
    listed.push_back({{"id", room.id}, {"name", room.name}, {"reason", why}});
  }
  answer["unchanged_count"] = count;
  answer["unchanged_rooms"] = std::move(listed);
}

Json post_reload(const ApiCall& call) {
  const Bytes archive = checked_archive(call);
  const std::string hash = hash_of(archive);
  const bool is_new = publish_content(call.db, archive);
  wait_until("every node to load the new content", 60s, [&] {
    const auto has_it = [&](const store::Node& node) { return node.report.content == hash; };
    return current_content(call.db) != hash || std::ranges::all_of(list_nodes(call.db), has_it);
  });
  Json answer{{"content", hash}, {"changed", is_new}};
  add_unchanged_rooms(call, hash, answer);
  return answer;
}

Json get_log(const ApiCall& call) {
  Json actions = Json::array();
  for (const store::Action& action : recent_actions(call.db, call.page_size())) {
    actions.push_back({{"at", action.at},
                       {"from", action.from},
                       {"action", action.what},
                       {"status", action.status}});
  }
  return {{"actions", std::move(actions)}};
}

}  // namespace

std::vector<Endpoint> node_endpoints() {
  return {{"GET", {"status"}, get_status},
          {"GET", {"log"}, get_log},
          {"POST", {"nodes", "*", "drain"}, post_drain},
          {"POST", {"nodes", "*", "undrain"}, post_undrain},
          {"POST", {"reload"}, post_reload}};
}

}  // namespace troupe::admin

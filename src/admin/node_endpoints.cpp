#include <fmt/format.h>

#include "admin/endpoint.hpp"
#include "content/load.hpp"
#include "store/placement.hpp"
#include "store/reload.hpp"
#include "store/sql/contents.hpp"
#include "store/sql/locks.hpp"
#include "store/sql/nodes.hpp"
#include "store/sql/rooms.hpp"

namespace troupe::admin {
namespace {

using namespace std::chrono_literals;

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
  wait_until(source.name + " to be empty", 60s,
             [&] { return is_drained(call.db, call.node(source.name)); });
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
  content::LoadedContent loaded{.archive = copy_of(bytes_of(call.request.body))};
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

}  // namespace

std::vector<Endpoint> node_endpoints() {
  return {{"POST", {"nodes", "*", "drain"}, post_drain},
          {"POST", {"nodes", "*", "undrain"}, post_undrain},
          {"POST", {"reload"}, post_reload}};
}

}  // namespace troupe::admin

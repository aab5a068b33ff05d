#include <fmt/format.h>

#include "admin/endpoint.hpp"
#include "content/load.hpp"
#include "core/crypto.hpp"
#include "store/placement.hpp"
#include "store/reload.hpp"
#include "store/sql/contents.hpp"
#include "store/sql/locks.hpp"
#include "store/sql/nodes.hpp"
#include "store/sql/rooms.hpp"

namespace troupe::admin {
namespace {

using namespace std::chrono_literals;

void require_hosts_for_rooms_of(store::Database& db, const store::Node& source,
                                const std::vector<store::Node>& nodes) {
  store::Placement others;
  others.update(nodes, current_content(db));
  others.remove({source.id});
  for (const store::Room& room : sample_rooms_of(db, source.id)) {
    if (others.has_host_for(room)) continue;
    throw ApiError(
        409, fmt::format("no other node has the rules for room {} of {}", room.id, source.name));
  }
}

Json post_drain(const ApiRequest& request) {
  // Without this lock, two drains could each rely on the other's node to take over.
  request.db.begin();
  request.db.lock({store::lock_key::membership}, store::Database::LockMode::exclusive);
  const store::Node source = request.node(request.resource);
  const auto nodes = list_nodes(request.db);
  const auto another = [&](bool (store::Node::*takes)() const) {
    return std::ranges::any_of(
        nodes, [&](const store::Node& other) { return other.id != source.id && (other.*takes)(); });
  };
  if (!source.kinds.empty() && !another(&store::Node::takes_rooms)) {
    throw ApiError(409, fmt::format("no other node can take the rooms of {}", source.name));
  }
  if (source.is_gateway && !another(&store::Node::takes_clients)) {
    throw ApiError(409, fmt::format("no other node can take the clients of {}", source.name));
  }
  require_hosts_for_rooms_of(request.db, source, nodes);
  set_node_state(request.db, source.id, store::NodeState::draining);
  request.db.commit();
  wait_until(source.name + " to be empty", 60s,
             [&] { return is_drained(request.db, request.node(source.name)); });
  return {{"node", source.name}, {"state", "drained"}};
}

Json post_undrain(const ApiRequest& request) {
  const store::NodeId node = request.node(request.resource).id;
  request.db.begin();
  set_node_state(request.db, node, store::NodeState::live);
  request.db.commit();
  wait_until(request.resource + " to be live", 10s,
             [&] { return request.node(request.resource).report.state == store::NodeState::live; });
  return {{"node", request.resource}, {"state", "live"}};
}

/// The content in the request's body, or else that in this node's content folder. Throws if this
/// node could not run it.
Bytes checked_archive(const ApiRequest& request) {
  const ApiSettings& settings = request.settings;
  content::LoadedContent loaded{.archive = copy_of(bytes_of(request.http.body))};
  if (loaded.archive.empty()) {
    loaded = content::load_folder(settings.content, settings.kinds.names());
  } else {
    loaded.bundle = content::load_new_archive(loaded.archive);
  }
  settings.kinds.check(*loaded.bundle);
  if (loaded.bundle->blueprints.empty())
    throw ApiError(422, "the content lists no rooms in rooms.csv");
  for (const auto& [name, blueprint] : loaded.bundle->blueprints) {
    if (settings.kinds.find(blueprint.kind) != nullptr) continue;
    throw ApiError(422,
                   fmt::format("this node has no room kind '{}', for {}", blueprint.kind, name));
  }
  return std::move(loaded.archive);
}

/// Waits until each room has switched to the content or declined it, and adds to `answer` the rooms
/// that still differ from it.
void add_unchanged_rooms(const ApiRequest& request, const std::string& hash, Json& answer) {
  constexpr std::size_t max_listed_rooms = 1000;
  // A room that has not answered by then is listed as unchanged.
  const auto give_up_at = std::chrono::steady_clock::now() + 5s;
  wait_until("the rooms to take the new content", 60s, [&] {
    return have_all_rooms_answered(request.db, hash) ||
           std::chrono::steady_clock::now() > give_up_at;
  });
  const auto content = request.inspector.content(request.db, hash);
  std::vector<store::Room> rooms;
  select_rooms(request.db, {.limit = INT32_MAX}, rooms);
  request.db.sync();
  // Public rooms come first. Battles are private and decline every reload, so they could fill the
  // list.
  std::ranges::stable_partition(rooms, [](const store::Room& room) { return !room.is_private; });

  std::size_t count = 0;
  Json listed = Json::array();
  for (const store::Room& room : rooms) {
    const std::string why = why_unchanged(room, *content, request.inspector.kinds());
    if (why.empty() || ++count > max_listed_rooms) continue;
    listed.push_back({{"id", room.id}, {"name", room.name}, {"reason", why}});
  }
  answer["unchanged_count"] = count;
  answer["unchanged_rooms"] = std::move(listed);
}

Json post_reload(const ApiRequest& request) {
  const Bytes archive = checked_archive(request);
  const std::string hash = hash_of(archive);
  const bool is_new = publish_content(request.db, archive);
  wait_until("every node to load the new content", 60s, [&] {
    const auto has_it = [&](const store::Node& node) { return node.report.content == hash; };
    return current_content(request.db) != hash ||
           std::ranges::all_of(list_nodes(request.db), has_it);
  });
  Json answer{{"content", hash}, {"changed", is_new}};
  add_unchanged_rooms(request, hash, answer);
  return answer;
}

}  // namespace

std::vector<Endpoint> node_endpoints() {
  return {{"POST", {"nodes", "*", "drain"}, post_drain},
          {"POST", {"nodes", "*", "undrain"}, post_undrain},
          {"POST", {"reload"}, post_reload}};
}

}  // namespace troupe::admin

#include <fmt/format.h>

#include "admin/operations.hpp"
#include "schema/avatar.capnp.h"
#include "store/contents.hpp"
#include "store/ledger.hpp"
#include "store/nodes.hpp"

namespace troupe::admin {
namespace {

Json describe_node(const store::Node& node, store::Holdings held, std::int64_t now) {
  const char* role = node.kinds.empty() ? "gateway" : node.is_gateway ? "both" : "rooms";
  return {{"name", node.name},
          {"generation", node.generation},
          {"state", name_of(node.report.state)},
          {"role", role},
          {"busy", node.report.is_busy},
          {"host", node.address.host},
          {"port", node.address.port},
          {"pid", node.pid},
          {"release", node.release},
          {"content", node.report.content},
          {"uptime_ms", now - node.started_at},
          {"lease_ms", node.lease_until - now},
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

/// Null if there is no such live node.
Json name_of_node(const std::vector<store::Node>& nodes, store::NodeId id) {
  const auto found = std::ranges::find(nodes, id, &store::Node::id);
  return found == nodes.end() ? Json() : Json(found->name);
}

/// As it was when the player last left a world, with the cooldowns run down to now.
Json describe_avatar(const store::Account& account, std::int64_t now) {
  if (account.avatar.empty()) return {};
  room::Unpacked message(account.avatar);
  const auto avatar = message.root<wire::Avatar>();
  Json cooldowns = Json::array();
  for (const auto cooldown : avatar.getCooldowns()) {
    const auto remaining = cooldown.getRemainingMs() - (now - account.avatar_saved_at);
    if (remaining > 0) cooldowns.push_back({{"skill", cooldown.getSkill()}, {"ms", remaining}});
  }
  return {{"room", room::as_string(avatar.getRoom())},
          {"cell", {avatar.getX(), avatar.getY()}},
          {"hp", avatar.getHp()},
          {"cooldowns", cooldowns}};
}

}  // namespace

Json describe_cluster(store::Database& db) {
  db.begin_reading();
  auto holdings = holdings_by_node(db);
  const auto nodes = list_nodes(db);
  Json status{{"nodes", Json::array()},
              {"content", current_content(db)},
              {"rooms_without_node", holdings[0].rooms},
              {"failed_rooms", Json::array()}};
  const std::int64_t now = db.now_ms();
  for (const store::Node& node : nodes) {
    status["nodes"].push_back(describe_node(node, holdings[node.id], now));
  }
  for (const store::PastRoom& room : list_failed_rooms(db)) {
    status["failed_rooms"].push_back(
        {{"id", room.id}, {"name", room.name}, {"failure", room.failure}});
  }
  db.commit();
  return status;
}

Json describe_rooms(store::Database& db, const store::RoomFilter& filter) {
  db.begin_reading();
  const auto nodes = list_nodes(db);
  std::map<std::pair<store::NodeId, store::RoomId>, store::RoomProgress> running;
  for (const store::Node& node : nodes) {
    for (const auto& room : read_progress(db, node.id)) running[{node.id, room.room}] = room;
  }
  Json rooms = Json::array();
  for (const store::Room& room : list_rooms(db, filter)) {
    const store::RoomProgress progress = running[{room.owner, room.id}];
    rooms.push_back({{"id", room.id},
                     {"name", room.name},
                     {"blueprint", room.blueprint},
                     {"kind", room.kind},
                     {"private", room.is_private},
                     {"node", name_of_node(nodes, room.owner)},
                     {"epoch", room.epoch},
                     {"running", room.is_running},
                     {"tick", std::max(room.tick, progress.tick)},
                     {"players", room.seats},
                     {"capacity", room.capacity},
                     {"load_us", progress.load}});
  }
  db.commit();
  return {{"more", std::ssize(rooms) == filter.limit}, {"rooms", std::move(rooms)}};
}

Json describe_player(store::Database& db, const std::string& account,
                     const content::Bundle& content) {
  const auto found = find_account(db, account);
  if (!found) throw Refused(404, fmt::format("no player is called '{}'", account));
  const room::Profile profile = read_profile(db, *found);
  Json balances = {{"exp", 0}, {"gold", 0}};
  for (const Amount& item : profile.balances) balances[item.name] = item.amount;
  return {{"name", found->name},
          {"level", profile.level(content)},
          {"exp", balances["exp"]},
          {"gold", balances["gold"]},
          {"balances", balances},
          {"online", found->gateway != 0},
          {"node", name_of_node(list_nodes(db), found->gateway)},
          {"id", found->player == ObjectId::none ? Json() : Json(bits_of(found->player))},
          {"room", found->room == 0 ? Json() : Json(found->room)},
          {"avatar", describe_avatar(*found, db.now_ms())}};
}

}  // namespace troupe::admin

#include <fmt/format.h>

#include <thread>

#include "admin/operations.hpp"
#include "store/contents.hpp"
#include "store/logins.hpp"
#include "store/nodes.hpp"
#include "store/orders.hpp"

namespace troupe::admin {
namespace {

using store::Database;
using store::Order;
using namespace std::chrono_literals;

void wait_until(const std::string& what, std::chrono::seconds patience,
                const std::function<bool()>& holds) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) {
      throw Refused(504, fmt::format("waited {} s for {}", patience.count(), what));
    }
    std::this_thread::sleep_for(20ms);
  }
}

void order(Database& db, const Order& order) {
  store::Transaction tx(db);
  give_order(tx, order);
  db.commit();
}

store::Room existing_room(Database& db, store::RoomId id) {
  auto room = find_room(db, id);
  if (!room) throw Refused(404, fmt::format("there is no room {}", id));
  return std::move(*room);
}

}  // namespace

store::Node existing_node(Database& db, const std::string& name) {
  std::vector<std::string> names;
  for (store::Node& node : list_nodes(db)) {
    if (node.name == name) return std::move(node);
    names.push_back(node.name);
  }
  throw Refused(
      404, fmt::format("no live node is called '{}'; there are {}", name, fmt::join(names, ", ")));
}

Json move_room(Database& db, store::RoomId room, const std::string& node) {
  store::Room now = existing_room(db, room);
  const store::Node target = existing_node(db, node);
  if (!target.takes_rooms() || !target.reads(now.kind, now.state_version)) {
    throw Refused(409,
                  fmt::format("{} is draining, a gateway, or too old for room {}", node, room));
  }
  if (now.owner != target.id) {
    order(db, {.kind = Order::Kind::move_room, .room = room, .number = target.id});
  }
  wait_until(fmt::format("room {} to run on {}", room, node), 10s, [&] {
    now = existing_room(db, room);
    return now.owner == target.id && now.is_running;
  });
  return {{"room", room}, {"node", node}, {"epoch", now.epoch}};
}

Json close_room(Database& db, store::RoomId room) {
  if (existing_room(db, room).owner != 0)
    order(db, {.kind = Order::Kind::close_room, .room = room});
  wait_until(fmt::format("room {} to close", room), 10s, [&] {
    auto found = find_room(db, room);
    if (!found || found->owner != 0) return !found;
    store::Transaction tx(db);
    found = find_room(db, room);
    if (found && found->owner == 0) end_room(tx, room, found->tick, "");
    db.commit();
    return false;
  });
  return {{"room", room}, {"closed", true}};
}

Json kick_player(Database& db, const std::string& account) {
  store::Transaction tx(db);
  const auto before = find_account(db, account);
  if (!before) throw Refused(404, fmt::format("no player is called '{}'", account));
  kick(tx, *before);
  db.commit();
  wait_until(account + " to leave the room", 10s, [&] {
    const store::Account now = find_account(db, account).value();
    return now.room == 0 || now.stay != before->stay;
  });
  return {{"player", account}, {"kicked", true}};
}

Json drain_node(Database& db, const std::string& node) {
  const store::Node source = existing_node(db, node);
  const auto nodes = list_nodes(db);
  const auto another = [&](bool (store::Node::*takes)() const) {
    return std::ranges::any_of(
        nodes, [&](const store::Node& other) { return other.id != source.id && (other.*takes)(); });
  };
  if (!source.kinds.empty() && !another(&store::Node::takes_rooms)) {
    throw Refused(409, fmt::format("no other node can take the rooms of {}", node));
  }
  if (source.is_gateway && !another(&store::Node::takes_clients)) {
    throw Refused(409, fmt::format("no other node can take the clients of {}", node));
  }
  order(db, {.kind = Order::Kind::drain, .node = source.id});
  wait_until(node + " to be empty", 60s, [&] {
    const store::NodeReport report = existing_node(db, node).report;
    return report.state != store::NodeState::live && holdings_by_node(db)[source.id].rooms == 0 &&
           count_logins(db, source.id) == 0;
  });
  return {{"node", node}, {"state", "draining"}};
}

Json undrain_node(Database& db, const std::string& node) {
  order(db, {.kind = Order::Kind::undrain, .node = existing_node(db, node).id});
  wait_until(node + " to be live", 10s,
             [&] { return existing_node(db, node).report.state == store::NodeState::live; });
  return {{"node", node}, {"state", "live"}};
}

Json switch_content(Database& db, const Bytes& archive) {
  const std::string hash = hash_of(archive);
  store::Transaction tx(db);
  const bool is_new = current_content(db) != hash;
  publish_content(tx, archive);
  db.commit();
  wait_until("every node to load the new content", 60s, [&] {
    return current_content(db) != hash || std::ranges::all_of(list_nodes(db), [&](auto& node) {
             return node.report.content == hash;
           });
  });
  return {{"content", hash}, {"changed", is_new}};
}

}  // namespace troupe::admin

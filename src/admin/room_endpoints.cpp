#include <fmt/format.h>

#include "admin/endpoint.hpp"
#include "store/ownership.hpp"
#include "store/sql/contents.hpp"
#include "store/sql/leases.hpp"
#include "store/sql/nodes.hpp"
#include "store/sql/rooms.hpp"

namespace troupe::admin {
namespace {

constexpr std::chrono::seconds room_order_patience{10};

Json get_rooms(const ApiCall& call) {
  const std::string node = call.parameter("node");
  const store::RoomFilter filter{.after = call.number("after", 0),
                                 .limit = call.page_size() + 1,
                                 .search = call.parameter("search"),
                                 .owner = node.empty() ? 0 : call.node(node).id};
  call.db.begin_reading();
  const auto nodes = list_nodes(call.db);
  std::map<std::pair<store::NodeId, store::RoomId>, store::RoomProgress> running;
  for (const store::Node& owner : nodes) {
    for (const auto& room : read_progress(call.db, owner.id)) running[{owner.id, room.room}] = room;
  }
  std::vector<store::Room> found;
  select_rooms(call.db, filter, found);
  call.db.commit();

  const bool has_more = call.cut_to_page(found);
  Json rooms = Json::array();
  for (const store::Room& room : found) {
    const store::RoomProgress progress = running[{room.owner, room.id}];
    rooms.push_back({{"id", room.id},
                     {"name", room.name},
                     {"blueprint", room.blueprint},
                     {"kind", room.kind},
                     {"service", room.is_service},
                     {"private", room.is_private},
                     {"locked", room.is_locked},
                     {"node", name_of_node(nodes, room.owner)},
                     {"epoch", room.epoch},
                     {"running", room.is_running},
                     {"tick", std::max(room.tick, progress.tick)},
                     {"players", room.seats},
                     {"capacity", room.capacity},
                     {"load_us", progress.load}});
  }
  return {{"more", has_more}, {"rooms", std::move(rooms)}};
}

Bytes get_history(const ApiCall& call) {
  const auto history = read_history(call.db, call.room_id());
  if (!history) throw Refused(404, fmt::format("no history of room {} is kept", call.subject));
  return encode_history(*history);
}

Bytes get_view(const ApiCall& call) {
  auto view = call.inspector.view(call.db, call.room_id());
  if (!view) throw Refused(404, fmt::format("room {} is not running", call.subject));
  return std::move(*view);
}

Value get_room_state(const ApiCall& call) {
  auto machine = call.inspector.machine(call.db, call.room_id());
  if (!machine) throw Refused(404, fmt::format("room {} is not running", call.subject));
  return machine->simulation().inspect();
}

Json post_move(const ApiCall& call) {
  store::Room room;
  // Players see a new room a moment before its first commit, without which it cannot move.
  wait_until(fmt::format("room {} to start", call.subject), room_order_patience, [&] {
    room = call.room();
    return room.has_run() || room.seats == 0;
  });
  const store::Node target = call.node(call.parameter("node"));
  if (!target.takes_rooms() ||
      !target.can_run(room.kind, room.state_version, current_content(call.db))) {
    throw Refused(409,
                  fmt::format("{} is draining, a gateway, too old or without the rules for room {}",
                              target.name, room.id));
  }
  store::Transaction tx(call.db, {.rooms = {room.id}});
  room = call.room_in(tx.rows);
  if (!room.has_run()) throw Refused(409, fmt::format("room {} has not started yet", room.id));
  if (room.owner != target.id) {
    tx.rows.commands.push_back(
        {.kind = store::Command::Kind::move_room, .room = room.id, .number = target.id});
  }
  tx.commit();
  wait_until(fmt::format("room {} to run on {}", room.id, target.name), room_order_patience, [&] {
    room = call.room();
    return room.owner == target.id && room.is_running;
  });
  return {{"room", room.id}, {"node", target.name}, {"epoch", room.epoch}};
}

Json post_close(const ApiCall& call) {
  const store::RoomId id = call.room_id();
  store::Transaction tx(call.db, {.rooms = {id}, .ending_rooms = {id}});
  const store::Room& room = call.room_in(tx.rows);
  if (room.owner == 0 || (!room.has_run() && room.seats == 0)) {
    end_room(tx.rows, id, room.tick, "");
  } else {
    tx.rows.commands.push_back({.kind = store::Command::Kind::close_room, .room = id});
  }
  tx.commit();
  wait_until(fmt::format("room {} to close", id), room_order_patience,
             [&] { return !find_room(call.db, id); });
  return {{"room", id}, {"closed", true}};
}

}  // namespace

std::vector<Endpoint> room_endpoints() {
  return {{"GET", {"rooms"}, get_rooms},
          {"GET", {"rooms", "*", "history"}, get_history},
          {"GET", {"rooms", "*", "view"}, get_view},
          {"GET", {"rooms", "*", "state"}, get_room_state},
          {"POST", {"rooms", "*", "move"}, post_move},
          {"POST", {"rooms", "*", "close"}, post_close}};
}

}  // namespace troupe::admin

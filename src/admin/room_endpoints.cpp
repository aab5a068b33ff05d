#include <fmt/format.h>

#include "admin/endpoint.hpp"
#include "store/ownership.hpp"
#include "store/sql/contents.hpp"
#include "store/sql/leases.hpp"
#include "store/sql/nodes.hpp"
#include "store/sql/rooms.hpp"

namespace troupe::admin {
namespace {

constexpr std::chrono::seconds room_command_timeout{10};

Json get_rooms(const ApiRequest& request) {
  const std::string node = request.parameter("node");
  const store::RoomFilter filter{.after = request.number("after", 0),
                                 .limit = request.page_size() + 1,
                                 .search = request.parameter("search"),
                                 .owner = node.empty() ? 0 : request.node(node).id};
  request.db.begin_reading();
  const auto nodes = list_nodes(request.db);
  std::map<std::pair<store::NodeId, store::RoomId>, store::RoomProgress> running;
  for (const store::Node& owner : nodes) {
    for (const auto& room : read_progress(request.db, owner.id))
      running[{owner.id, room.room}] = room;
  }
  std::vector<store::Room> found;
  select_rooms(request.db, filter, found);
  request.db.commit();

  const bool has_more = request.trim_to_page(found);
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
                     {"node", node_name_or_null(nodes, room.owner)},
                     {"epoch", room.epoch},
                     {"running", room.is_running},
                     {"tick", std::max(room.tick, progress.tick)},
                     {"players", room.seats},
                     {"capacity", room.capacity},
                     {"load_us", progress.load}});
  }
  return {{"more", has_more}, {"rooms", std::move(rooms)}};
}

Json get_ended_rooms(const ApiRequest& request) {
  auto found = list_ended_rooms(request.db, request.number("after", 0), request.page_size() + 1);
  const bool has_more = request.trim_to_page(found);
  Json rooms = Json::array();
  for (const store::PastRoom& room : found) {
    rooms.push_back({{"id", room.id},
                     {"name", room.name},
                     {"tick", room.tick},
                     {"ended_at", room.ended_at},
                     {"failure", room.has_failed ? Json(room.failure) : Json()}});
  }
  return {{"more", has_more}, {"rooms", std::move(rooms)}};
}

Bytes get_history(const ApiRequest& request) {
  const auto history = read_history(request.db, request.room_id());
  if (!history) throw ApiError(404, fmt::format("no history of room {} is kept", request.resource));
  return encode_history(*history);
}

Bytes get_view(const ApiRequest& request) {
  auto view = request.inspector.view(request.db, request.room_id());
  if (!view) throw ApiError(404, fmt::format("room {} is not running", request.resource));
  return std::move(*view);
}

Value get_room_state(const ApiRequest& request) {
  auto machine = request.inspector.machine(request.db, request.room_id());
  if (!machine) throw ApiError(404, fmt::format("room {} is not running", request.resource));
  return machine->simulation().inspect();
}

Json post_move(const ApiRequest& request) {
  store::Room room;
  // Players see a new room a moment before its first commit, and it cannot move before that.
  wait_until(fmt::format("room {} to start", request.resource), room_command_timeout, [&] {
    room = request.room();
    return room.has_run() || room.seats == 0;
  });
  const store::Node target = request.node(request.parameter("node"));
  if (!target.takes_rooms() ||
      !target.can_run(room.kind, room.state_version, current_content(request.db))) {
    throw ApiError(
        409, fmt::format("{} is draining, a gateway, too old or without the rules for room {}",
                         target.name, room.id));
  }
  store::Transaction tx(request.db, {.rooms = {room.id}});
  room = request.room_in(tx.rows);
  if (!room.has_run()) throw ApiError(409, fmt::format("room {} has not started yet", room.id));
  if (room.owner != target.id) {
    tx.rows.commands.push_back(
        {.kind = store::Command::Kind::move_room, .room = room.id, .number = target.id});
  }
  tx.commit();
  wait_until(fmt::format("room {} to run on {}", room.id, target.name), room_command_timeout, [&] {
    room = request.room();
    return room.owner == target.id && room.is_running;
  });
  return {{"room", room.id}, {"node", target.name}, {"epoch", room.epoch}};
}

Json post_close(const ApiRequest& request) {
  const store::RoomId id = request.room_id();
  store::Transaction tx(request.db, {.rooms = {id}, .ending_rooms = {id}});
  const store::Room& room = request.room_in(tx.rows);
  if (room.owner == 0 || (!room.has_run() && room.seats == 0)) {
    end_room(tx.rows, id, room.tick, "");
  } else {
    tx.rows.commands.push_back({.kind = store::Command::Kind::close_room, .room = id});
  }
  tx.commit();
  wait_until(fmt::format("room {} to close", id), room_command_timeout,
             [&] { return !find_room(request.db, id); });
  return {{"room", id}, {"closed", true}};
}

}  // namespace

std::vector<Endpoint> room_endpoints() {
  return {{"GET", {"rooms"}, get_rooms},
          {"GET", {"ended-rooms"}, get_ended_rooms},
          {"GET", {"rooms", "*", "history"}, get_history},
          {"GET", {"rooms", "*", "view"}, get_view},
          {"GET", {"rooms", "*", "state"}, get_room_state},
          {"POST", {"rooms", "*", "move"}, post_move},
          {"POST", {"rooms", "*", "close"}, post_close}};
}

}  // namespace troupe::admin

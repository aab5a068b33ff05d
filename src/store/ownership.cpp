#include "store/ownership.hpp"

#include <algorithm>
#include <utility>

#include "store/seats.hpp"
#include "store/services.hpp"
#include "troupe/reason.hpp"

namespace troupe::store {

const char* create_room(Rows& rows, Room& room, Placement& placement) {
  room.owner = placement.choose_owner(room);
  if (room.owner == 0) return reason::no_room_host;
  if (placement.is_busy(room.owner)) return reason::busy;
  const SpareIds::NewRoom spare = rows.spare_ids.take_room();
  room.id = spare.id;
  room.seed = spare.seed;
  rows.rooms[room.id] = room;
  if (!room.creator.empty()) ++rows.rooms_created[room.creator];
  return nullptr;
}

void assign_room(Room& room, NodeId owner, Tick tick) {
  room.owner = owner;
  room.dead_owner = 0;
  ++room.epoch;
  room.is_running = false;
  room.tick = tick;
}

bool is_crash_suspect(const Room& room) {
  return room.crashes >= max_crashes / 2;
}

void orphan_room(Room& room, Tick last_tick, int suspects) {
  if (room.is_running) room.tick = std::max(room.tick, last_tick);
  room.dead_owner = std::exchange(room.owner, 0);
  room.is_running = false;
  if (room.crashes == 0) room.excused_crashes = 0;
  // The last crash closes the room, so it does not count if another suspect ran on that node too.
  // The excuses are limited, or many faulty rooms would shield each other for ever.
  const bool is_excused =
      room.crashes == max_crashes - 1 && suspects > 1 && room.excused_crashes < max_crashes;
  ++(is_excused ? room.excused_crashes : room.crashes);
}

bool adopt_room(Room& room, Placement& placement) {
  const NodeId owner = placement.choose_owner(room);
  if (owner != 0) assign_room(room, owner, room.tick);
  return owner != 0;
}

void end_room(Rows& rows, RoomId room, Tick tick, const std::string& failure) {
  const Room& row = rows.rooms.at(room);
  if (row.is_service)
    return suspend_service(rows, row, "it was closed while it had no node",
                           Suspects(std::in_place));
  if (row.seats > 0)
    free_seats(rows, room, failure.empty() ? reason::room_closed : reason::room_failed);
  rows.past_rooms.push_back({room, row.name, tick, rows.now, !failure.empty(), failure});
  if (rows.rooms_created.contains(row.creator)) --rows.rooms_created[row.creator];
  rows.rooms.erase(room);
}

bool has_expected_players(const Rows& rows, const Room& room) {
  return room.seats > 0 || std::ranges::count(rows.invitations, room.id, &Invitation::room) > 0;
}

}  // namespace troupe::store

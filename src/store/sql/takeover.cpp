#include "store/sql/takeover.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "core/crypto.hpp"
#include "store/ownership.hpp"
#include "store/sql/deaths.hpp"
#include "store/sql/leases.hpp"
#include "store/sql/nodes.hpp"
#include "store/sql/rooms.hpp"
#include "store/sql/transaction.hpp"

namespace troupe::store {
namespace {

// Crash suspects come back after a random number of rounds. So the healthy ones get to run apart
// from the faulty one, and are cleared. A room that its next owner will only close need not wait.
bool must_wait_a_round(const Room& room) {
  constexpr int rounds_on_average = 10;
  return is_crash_suspect(room) && room.crashes < max_crashes &&
         secure_random_bytes(1).front() % rounds_on_average != 0;
}

}  // namespace

void Takeover::find_orphans(Database& db, Placement& placement) {
  dead_nodes_ = list_dead_nodes(db);
  placement.remove(dead_nodes_);
  orphans_.clear();
  dead_owners_.clear();
  for (const Room& room : list_orphans(db, dead_nodes_)) {
    if (room.owner == 0 && !placement.has_host_for(room)) continue;
    orphans_.push_back(room.id);
    if (room.owner != 0) dead_owners_[room.owner].crash_suspects += is_crash_suspect(room) ? 1 : 0;
  }
  for (auto& [id, owner] : dead_owners_) {
    for (const RoomProgress& each : read_progress(db, id)) owner.last_ticks[each.room] = each.tick;
  }
}

void Takeover::assign_new_owners(Database& db, NodeId self, Placement& placement) {
  constexpr std::ptrdiff_t max_rooms = 2000;
  const auto end = orphans_.begin() + std::min(std::ssize(orphans_), max_rooms);
  const std::vector<RoomId> rooms(orphans_.begin(), end);
  orphans_.erase(orphans_.begin(), end);

  placement.remove(dead_nodes_);
  Transaction tx(db, {.rooms = {rooms.begin(), rooms.end()}}, {Fence{self, writer::janitor}});
  TakeoverLog log;
  int adopted = 0;
  for (const RoomId id : rooms) {
    // Another node may have ended the room or given it an owner since it was listed.
    Room* room = tx.rows.find_room(id);
    if (room == nullptr) continue;
    if (std::ranges::count(dead_nodes_, room->owner) > 0) {
      DeadOwner& owner = dead_owners_[room->owner];
      orphan_room(*room, owner.last_ticks[id], owner.crash_suspects);
    }
    const NodeId dead_owner = room->dead_owner;
    if (room->owner != 0 || must_wait_a_round(*room) || !adopt_room(*room, placement)) continue;
    log.add(dead_owner, *room);
    ++adopted;
  }
  log.store(db, tx.rows.now);
  tx.commit();
  if (adopted > 0) spdlog::info("found new owners for {} rooms", adopted);
}

}  // namespace troupe::store

#include "store/sql/chores.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "store/mail.hpp"
#include "store/ownership.hpp"
#include "store/seats.hpp"
#include "store/services.hpp"
#include "store/sql/accounts.hpp"
#include "store/sql/commands.hpp"
#include "store/sql/deaths.hpp"
#include "store/sql/histories.hpp"
#include "store/sql/inboxes.hpp"
#include "store/sql/leases.hpp"
#include "store/sql/ledger.hpp"
#include "store/sql/log.hpp"
#include "store/sql/nodes.hpp"
#include "store/sql/rooms.hpp"
#include "store/sql/services.hpp"

namespace troupe::store {
namespace {

constexpr std::size_t rooms_at_once = 2000;
constexpr std::size_t accounts_at_once = 500;
constexpr std::size_t services_at_once = 500;
constexpr std::size_t items_at_once = 500;

// One of the rooms that keep losing their node may be what kills it. They come back at different
// times, so that the others get to run and are not closed along with it.
bool must_wait(const Room& room) {
  constexpr int suspicious_crashes = 3;
  constexpr int rounds_on_average = 10;
  return room.crashes >= suspicious_crashes &&
         secure_random_bytes(1).front() % rounds_on_average != 0;
}

void end_unwanted_rooms(Database& db, const Fence& fence) {
  const NeededRows needs{.rooms = list_unwanted_rooms(db)};
  if (needs.rooms.empty()) return;
  Transaction tx(db, needs, {fence});
  for (const RoomId id : needs.rooms) {
    const Room* room = tx.rows.find_room(id);
    if (room != nullptr && !room->has_run() && !is_awaited(tx.rows, *room)) {
      end_room(tx.rows, id, 0, "");
    }
  }
  tx.commit();
}

}  // namespace

void Chores::find_orphans(Database& db, Placement& placement) {
  dead_nodes_ = list_dead_nodes(db);
  placement.remove(dead_nodes_);
  orphans_.clear();
  last_ticks_.clear();
  std::set<NodeId> owners;
  for (const Room& room : list_orphans(db, dead_nodes_)) {
    if (room.owner == 0 && !placement.has_host_for(room)) continue;
    orphans_.push_back(room.id);
    if (room.owner != 0) owners.insert(room.owner);
  }
  for (const NodeId owner : owners) {
    for (const RoomProgress& each : read_progress(db, owner))
      last_ticks_[{owner, each.room}] = each.tick;
  }
}

void Chores::adopt_orphans(Database& db, NodeId self, Placement& placement) {
  const auto end = orphans_.begin() + std::min(orphans_.size(), rooms_at_once);
  const std::vector<RoomId> rooms(orphans_.begin(), end);
  orphans_.erase(orphans_.begin(), end);

  placement.remove(dead_nodes_);
  Transaction tx(db, {.rooms = {rooms.begin(), rooms.end()}}, {Fence{self, writer::janitor}});
  Takeovers takeovers;
  int adopted = 0;
  for (const RoomId id : rooms) {
    Room* room = tx.rows.find_room(id);
    if (room == nullptr) continue;
    if (std::ranges::count(dead_nodes_, room->owner) > 0) {
      orphan_room(*room, last_ticks_[{room->owner, id}]);
    }
    const NodeId dead_owner = room->dead_owner;
    if (room->owner != 0 || must_wait(*room) || !adopt_room(*room, placement)) continue;
    takeovers.add(dead_owner, *room);
    ++adopted;
  }
  takeovers.store(db, tx.rows.now);
  tx.commit();
  if (adopted > 0) spdlog::info("found new owners for {} rooms", adopted);
}

bool Chores::tidy(Database& db, NodeId self, const std::vector<Node>& nodes, Time now) {
  const Fence fence{self, writer::janitor};
  bool has_more = expire_reservations(db, fence, nodes, now);
  has_more |= log_out_dead_gateways(db, fence);
  end_unwanted_rooms(db, fence);

  const std::int64_t wall_clock = db.now_ms();
  db.begin();
  expire_admissions(db, wall_clock);
  expire_mail_keys(db, wall_clock);
  delete_commands_of_ended_rooms(db);
  clear_dead_nodes(db, dead_nodes_, wall_clock);
  trim_events(db);
  db.commit();
  has_more |= forget_histories(db, wall_clock - history_.count());
  has_more |= number_ledger_entries(db);
  return has_more;
}

Chores::Mailing Chores::wake_and_return(Database& db, NodeId self, const RoomPolicy& policy) {
  Mailing mailing{.waiting_items = count_waiting_items(db)};
  NeededRows needs{.service_rooms = list_due_services(db, db.now_ms(), services_at_once)};
  std::vector<InboxEntry> lost;
  if (mailing.waiting_items > 0) lost = list_lost_items(db, items_at_once);
  if (needs.service_rooms.empty() && lost.empty()) return mailing;

  for (const InboxEntry& entry : lost) need_lost_item(needs, entry);
  Transaction tx(db, needs, {Fence{self, writer::janitor}});
  // Another node's janitor may have sent some of them back since.
  const std::set<InboxItemId> locked = lock_items(db, lost);
  for (auto& [address, service] : tx.rows.services) wake_if_due(tx.rows, service, policy);
  for (const InboxEntry& entry : lost) {
    if (locked.contains(entry.id)) return_lost_item(tx.rows, entry, policy);
  }
  tx.commit();
  mailing.nodes_to_notify = tx.rows.nodes_to_notify();
  mailing.has_more = needs.service_rooms.size() == services_at_once || lost.size() == items_at_once;
  return mailing;
}

bool Chores::log_out_dead_gateways(Database& db, const Fence& fence) const {
  if (dead_nodes_.empty()) return false;
  const NeededRows needs{.accounts = accounts_on(db, dead_nodes_, accounts_at_once)};
  if (needs.accounts.empty()) return false;
  Transaction tx(db, needs, {fence});
  for (auto& [name, account] : tx.rows.accounts) {
    if (std::ranges::count(dead_nodes_, account.gateway) > 0) go_offline(tx.rows, account);
  }
  tx.commit();
  return needs.accounts.size() == accounts_at_once;
}

bool Chores::expire_reservations(Database& db, const Fence& fence, const std::vector<Node>& nodes,
                                 Time now) {
  std::set<NodeId> sound_nodes;
  for (const Node& node : nodes) {
    if (!node.is_late && node.report.can_store) sound_nodes.insert(node.id);
  }
  std::vector<HeldSeat> expired = reservations_.observe(list_held_seats(db, sound_nodes), now);
  if (expired.empty()) return false;
  expired.resize(std::min(expired.size(), accounts_at_once));

  NeededRows needs;
  for (const HeldSeat& seat : expired) need_account_with_rooms(needs, seat.account);
  Transaction tx(db, needs, {fence});
  for (const HeldSeat& seat : expired) {
    Account* account = tx.rows.find_account(seat.account);
    if (account != nullptr && account->visit == seat.visit &&
        account->reserved_at == seat.reserved_at) {
      expire_reservation(tx.rows, *account);
    }
  }
  tx.commit();
  return expired.size() == accounts_at_once;
}

}  // namespace troupe::store

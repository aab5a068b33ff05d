#include "store/sql/maintenance.hpp"

#include <algorithm>

#include "store/mail.hpp"
#include "store/ownership.hpp"
#include "store/seats.hpp"
#include "store/services.hpp"
#include "store/sql/accounts.hpp"
#include "store/sql/commands.hpp"
#include "store/sql/histories.hpp"
#include "store/sql/inboxes.hpp"
#include "store/sql/ledger.hpp"
#include "store/sql/log.hpp"
#include "store/sql/nodes.hpp"
#include "store/sql/rooms.hpp"
#include "store/sql/services.hpp"

namespace troupe::store {
namespace {

// The size of one transaction.
constexpr std::size_t accounts_at_once = 500;
constexpr std::size_t services_at_once = 500;
constexpr std::size_t items_at_once = 500;

void end_unwanted_rooms(Database& db, const Fence& fence) {
  NeededRows needs{.rooms = list_unwanted_rooms(db)};
  if (needs.rooms.empty()) return;
  needs.invitations = needs.rooms;
  Transaction tx(db, needs, {fence});
  for (const RoomId id : needs.rooms) {
    const Room* room = tx.rows.find_room(id);
    if (room != nullptr && !room->has_run() && !has_expected_players(tx.rows, *room)) {
      end_room(tx.rows, id, 0, "");
    }
  }
  tx.commit();
}

bool log_out_dead_gateways(Database& db, const Fence& fence,
                           const std::vector<NodeId>& dead_nodes) {
  if (dead_nodes.empty()) return false;
  const NeededRows needs{.accounts_without_balances =
                             list_accounts_on(db, dead_nodes, accounts_at_once)};
  if (needs.accounts_without_balances.empty()) return false;
  Transaction tx(db, needs, {fence});
  for (auto& [name, account] : tx.rows.accounts) {
    if (std::ranges::count(dead_nodes, account.gateway) > 0) go_offline(tx.rows, account);
  }
  tx.commit();
  return needs.accounts_without_balances.size() == accounts_at_once;
}

}  // namespace

bool Maintenance::clean_up(Database& db, NodeId self, const std::vector<Node>& nodes,
                           const std::vector<NodeId>& dead_nodes, Time now) {
  const Fence fence{self, writer::janitor};
  bool has_more = expire_reservations(db, fence, nodes, now);
  has_more |= log_out_dead_gateways(db, fence, dead_nodes);
  end_unwanted_rooms(db, fence);

  const std::int64_t wall_clock = db.now_ms();
  db.begin();
  expire_tickets_and_invitations(db, wall_clock);
  expire_mail_keys(db, wall_clock);
  delete_commands_of_ended_rooms(db);
  clean_up_dead_nodes(db, dead_nodes, wall_clock);
  trim_events(db);
  db.commit();
  has_more |= delete_old_histories(db, wall_clock - history_.count());
  has_more |= number_ledger_entries(db);
  return has_more;
}

InboxMaintenanceResult wake_services_and_return_mail(Database& db, NodeId self,
                                                     const RoomPolicy& policy) {
  InboxMaintenanceResult result{.waiting_items = count_waiting_items(db)};
  NeededRows needs{.service_rooms = list_due_services(db, db.now_ms(), services_at_once)};
  std::vector<InboxEntry> lost;
  if (result.waiting_items > 0) lost = list_lost_items(db, items_at_once);
  if (needs.service_rooms.empty() && lost.empty()) return result;

  for (const InboxEntry& entry : lost) need_lost_item(needs, entry);
  Transaction tx(db, needs, {Fence{self, writer::janitor}});
  // Another node's janitor may have sent some of them back since.
  const std::set<InboxItemId> locked = lock_items(db, lost);
  for (auto& [address, service] : tx.rows.services) wake_if_due(tx.rows, service, policy);
  for (const InboxEntry& entry : lost) {
    if (locked.contains(entry.id)) return_lost_item(tx.rows, entry, policy);
  }
  tx.commit();
  result.nodes_to_notify = tx.rows.nodes_to_notify();
  result.has_more = needs.service_rooms.size() == services_at_once || lost.size() == items_at_once;
  return result;
}

bool Maintenance::expire_reservations(Database& db, const Fence& fence,
                                      const std::vector<Node>& nodes, Time now) {
  std::set<NodeId> healthy_nodes;
  for (const Node& node : nodes) {
    if (node.is_healthy()) healthy_nodes.insert(node.id);
  }
  std::vector<OpenReservation> expired =
      reservations_.observe(list_reservations(db, healthy_nodes), now);
  if (expired.empty()) return false;
  expired.resize(std::min(expired.size(), accounts_at_once));

  NeededRows needs;
  for (const OpenReservation& reservation : expired)
    need_account_with_rooms(needs, reservation.account);
  Transaction tx(db, needs, {fence});
  for (const OpenReservation& reservation : expired) {
    Account* account = tx.rows.find_account(reservation.account);
    if (account != nullptr && account->visit == reservation.visit &&
        account->reserved_at == reservation.reserved_at) {
      expire_reservation(tx.rows, *account);
    }
  }
  tx.commit();
  return expired.size() == accounts_at_once;
}

}  // namespace troupe::store

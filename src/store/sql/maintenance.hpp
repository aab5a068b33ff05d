#pragma once

#include <chrono>
#include <set>
#include <vector>

#include "store/destination.hpp"
#include "store/reservation_watch.hpp"
#include "store/sql/transaction.hpp"

/// The cluster's periodic work, which belongs to no room and no player. Any number of nodes may do
/// it at once. Each transaction is bounded, and decides only on rows that it has locked.
namespace troupe::store {

/// Ends what has lasted too long: reservations, the logins of dead gateways, rooms that nobody came
/// to, and old rows. It also numbers the ledger's new entries.
class Maintenance {
 public:
  using Time = ReservationWatch::Time;

  /// An ended room's history is kept for `history`.
  Maintenance(const Timing& timing, std::chrono::milliseconds history)
      : history_(history), reservations_(timing) {}

  /// Does a bounded share of the work, and returns whether some is left.
  bool clean_up(Database& db, NodeId self, const std::vector<Node>& nodes,
                const std::vector<NodeId>& dead_nodes, Time now);

  /// Call it when the database has been unavailable.
  void restart() { reservations_.restart(); }

 private:
  bool expire_reservations(Database& db, const Fence& fence, const std::vector<Node>& nodes,
                           Time now);

  std::chrono::milliseconds history_;
  ReservationWatch reservations_;
};

struct InboxMaintenanceResult {
  std::set<NodeId> nodes_to_notify;
  std::int64_t waiting_items = 0;  ///< In all inboxes together.
  bool has_more = false;           ///< Some of the work is left.
};

/// Wakes some of the services whose time has come, and sends back some of the items that no room
/// will take.
InboxMaintenanceResult wake_services_and_return_mail(Database& db, NodeId self,
                                                     const RoomPolicy& policy);

}  // namespace troupe::store

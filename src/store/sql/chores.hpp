#pragma once

#include <deque>
#include <set>

#include "store/destination.hpp"
#include "store/reservation_watch.hpp"
#include "store/sql/transaction.hpp"

namespace troupe::store {

/// The cluster's upkeep, which belongs to no room and no player. Any number of nodes may do it at
/// once. Each transaction is bounded, and decides only on rows that it has locked.
class Chores {
 public:
  using Time = ReservationWatch::Time;

  /// An ended room's history is kept for `history`.
  Chores(const Timing& timing, std::chrono::milliseconds history)
      : history_(history), reservations_(timing) {}

  /// Notes the rooms whose owner is dead or missing, for adopt_orphans().
  void find_orphans(Database& db, Placement& placement);
  bool has_orphans() const { return !orphans_.empty(); }

  /// Gives new owners to as many of them as fit in one transaction.
  void adopt_orphans(Database& db, NodeId self, Placement& placement);

  /// Does all else. Returns whether some of it is left.
  bool tidy(Database& db, NodeId self, const std::vector<Node>& nodes, Time now);

  struct Mailing {
    std::set<NodeId> nodes_to_notify;
    std::int64_t waiting_items = 0;  ///< In all inboxes.
    bool has_more = false;
  };

  /// Wakes some of the services whose time has come, and sends back some of the lost items.
  static Mailing wake_and_return(Database& db, NodeId self, const RoomPolicy& policy);

  /// Call it when the database has been away.
  void restart() { reservations_.restart(); }

 private:
  bool log_out_dead_gateways(Database& db, const Fence& fence) const;
  bool expire_reservations(Database& db, const Fence& fence, const std::vector<Node>& nodes,
                           Time now);

  std::chrono::milliseconds history_;
  ReservationWatch reservations_;
  std::vector<NodeId> dead_nodes_;
  std::deque<RoomId> orphans_;
  std::map<std::pair<NodeId, RoomId>, Tick> last_ticks_;  ///< From the dead nodes' progress.
};

}  // namespace troupe::store

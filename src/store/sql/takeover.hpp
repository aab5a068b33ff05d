#pragma once

#include <deque>
#include <map>
#include <utility>
#include <vector>

#include "store/placement.hpp"
#include "store/sql/database.hpp"

// A takeover passes through these steps:
//
// 1. Each node raises its lease counter with every heartbeat (actors/store/lease.cpp).
// 2. FailureDetector sees that another node's counter stands still (store/failure_detector.hpp).
// 3. mark_node_dead() fences that node, so it can store nothing more (store/sql/nodes.hpp).
// 4. The janitor sees that a node is gone (actors/store/janitor.cpp), and gives each of its rooms a
//    new owner and a new epoch (this file).
// 5. The new owner finds the rooms after its next heartbeat, or when a session attaches. It reads
//    their checkpoints and journals (actors/store/reader.cpp).
// 6. Its loader restores each room (actors/loader.cpp), and the room's first record marks it as
//    running (store/record.cpp).
namespace troupe::store {

/// Gives new owners to orphans: the rooms whose owner is marked dead, or that have none. Any number
/// of nodes may do this at once, because each decides only on rows that it has locked.
class Takeover {
 public:
  /// Lists the orphans, for assign_new_owners().
  void find_orphans(Database& db, Placement& placement);
  bool has_orphans() const { return !orphans_.empty(); }

  /// Deals with as many of the orphans as fit in one transaction, the fullest first. One that no
  /// node can take stays without an owner, and is found again later.
  void assign_new_owners(Database& db, NodeId self, Placement& placement);

  /// As find_orphans() last saw them.
  const std::vector<NodeId>& dead_nodes() const { return dead_nodes_; }

 private:
  /// What is known of a dead node that still owns rooms.
  struct DeadOwner {
    std::map<RoomId, Tick> last_ticks;  ///< How far its last commit says that each room had run.
    int crash_suspects = 0;
  };

  std::vector<NodeId> dead_nodes_;
  std::deque<RoomId> orphans_;
  std::map<NodeId, DeadOwner> dead_owners_;
};

}  // namespace troupe::store

#pragma once

#include "actors/interfaces.hpp"

/// The messages that keep a node in its cluster.
namespace troupe::actors {

// The node's view of the cluster, and its report of itself.

/// The lease sends this to the node's other actors after each heartbeat.
struct ViewChanged {
  SharedClusterView view;
};

/// The journal sends this to the shard after each periodic commit, for rebalancing.
struct RoomLoads {
  std::vector<store::RoomProgress> rooms;
};

/// The journal sends this to the lease after each periodic commit, for the node's report.
struct JournalStatus {
  bool can_store = true;
  std::int64_t rooms = 0;
  std::int64_t seats = 0;
  std::int64_t load = 0;
  bool has_stored_a_room = false;  ///< Since the last status.
};

/// The link to the peer broke, and its port then refused a connection. So its process has probably
/// ended, and the lease need not wait long before it marks that node dead.
struct PeerRefused {
  NodeId peer = 0;
};

// New content.

struct LoadContent {
  Bytes archive;
};

struct ContentLoaded {
  content::SharedBundle content;
};

/// The content names rules that this program lacks, so this node must get no rooms of that kind.
struct RulesMissing {
  store::MissingRules rules;
};

// Leaving the cluster.

/// The database or a peer says that this node has been marked dead.
struct NodeFenced {
  NodeId node = 0;
};

/// The shard has dropped all the rooms, links and clients of `node`. The lease can now join the
/// cluster again, under a new id.
struct RejoinCluster {
  NodeId node = 0;
};

/// Asks the node to drain, and then to leave the cluster.
struct StopNode {};

/// The node is drained. It stores its last logouts, and then marks itself dead.
struct LeaveCluster {};

// The runtime sends these two to an actor that has asked for them.

/// See AlarmClock.
struct Alarm {};

/// See Loop::flush_later().
struct Flush {};

}  // namespace troupe::actors

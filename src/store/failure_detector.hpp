#pragma once

#include <chrono>
#include <map>
#include <span>

#include "store/model.hpp"

namespace troupe::store {

/// Decides which other nodes are dead, by watching their lease counters on a monotonic clock. It is
/// safe to decide too early, because a node that is marked dead can store nothing more.
/// store/sql/takeover.hpp lists what happens next.
class FailureDetector {
 public:
  using Time = std::chrono::steady_clock::time_point;

  explicit FailureDetector(const Timing& timing) : timing_(timing) {}

  /// Takes the nodes as they were read after one of this node's own heartbeats, and sets `is_late`
  /// in each. Returns those that are to be marked dead.
  std::vector<Node> observe(std::span<Node> nodes, Time now);

  /// Call it when this node has missed a heartbeat. The cause may have stopped the other nodes too,
  /// so each wait starts anew. A long gap between two observations has the same effect.
  void restart() { watched_.clear(); }

  /// Notes that the link to the node broke and that its port then refused a connection. Its process
  /// is most likely gone, so a much shorter silence is enough.
  void note_refusal(NodeId node);

  /// Whether the node's counter has been seen to move.
  bool has_seen_alive(NodeId node) const;

 private:
  struct Watched {
    std::int64_t lease_counter = 0;

    /// When the counter last moved, or was first seen.
    Time since;
    bool has_moved = false;
    bool was_refused = false;  ///< Since the counter last moved.
    Time::duration missed{};   ///< The total length of the heartbeats that it has missed.
  };

  Timing timing_;
  std::map<NodeId, Watched> watched_;
  Time last_observed_;
};

}  // namespace troupe::store

#pragma once

#include <chrono>
#include <map>
#include <span>

#include "store/model.hpp"

namespace troupe::store {

/// Decides which other nodes are dead, by watching their lease counters on a monotonic clock. A
/// verdict that comes too early is safe, because a node that is marked dead can store nothing.
class FailureDetector {
 public:
  using Time = std::chrono::steady_clock::time_point;

  explicit FailureDetector(const Timing& timing) : timing_(timing) {}

  /// Takes the nodes as they were read after one of this node's own beats, and sets `is_late` in
  /// each. Returns those to mark dead.
  std::vector<Node> observe(std::span<Node> nodes, Time now);

  /// This node could not beat. What stopped it may have stopped the others, so each wait starts
  /// anew. The same holds after any long gap between two observations.
  void restart() { watched_.clear(); }

  /// The link to the node broke, and its port then refused a connection.
  void note_refusal(NodeId node);

  /// Whether the node's counter has been seen to move.
  bool has_seen_alive(NodeId node) const;

 private:
  struct Watched {
    std::int64_t lease_counter = 0;
    Time since;
    bool has_moved = false;
    bool was_refused = false;  ///< Since the counter last moved.
    Time::duration missed{};   ///< The length of the beats that it has missed.
  };

  Timing timing_;
  std::map<NodeId, Watched> watched_;
  Time last_observed_;
};

}  // namespace troupe::store

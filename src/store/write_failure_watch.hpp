#pragma once

#include <chrono>
#include <optional>
#include <span>

#include "store/model.hpp"
#include "store/timing.hpp"

namespace troupe::store {

/// Decides when a node gives up its rooms: when for a whole lease it could not store them while
/// another node could. The node then marks itself dead, and the others take the rooms over.
class WriteFailureWatch {
 public:
  using Time = std::chrono::steady_clock::time_point;

  explicit WriteFailureWatch(const Timing& timing) : timing_(timing) {}

  /// Call it after each heartbeat. `is_failing` says that the node has rooms and cannot store them.
  bool must_give_up(NodeId self, bool is_failing, std::span<const Node> nodes, Time now);

  /// Starts the wait anew. After a missed heartbeat, nobody knows whether the others could store.
  void restart() { failing_since_.reset(); }

 private:
  Timing timing_;
  NodeId self_ = 0;
  std::optional<Time> failing_since_;
};

}  // namespace troupe::store

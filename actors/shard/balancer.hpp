#pragma once

#include <chrono>
#include <functional>
#include <span>
#include <vector>

#include "store/model.hpp"

namespace troupe::actors {

/// Decides when a node moves rooms to the least loaded node. Only the most loaded node does so, and
/// only after the gap between the two has lasted. It never moves so much that the other node would
/// have to move rooms back.
class Balancer {
 public:
  using Clock = std::chrono::steady_clock;

  struct Plan {
    store::NodeId to = 0;
    std::vector<store::RoomId> rooms;
  };

  using MayMove = std::function<bool(store::RoomId, const store::Node& to)>;

  /// Returns the rooms to move now, which are usually none. Call it after each periodic commit.
  Plan plan(store::NodeId self, std::span<const store::Node> nodes,
            std::vector<store::RoomProgress> own_rooms, const MayMove& may_move,
            Clock::time_point now);

 private:
  Clock::time_point balanced_at_;  ///< When the gap was last small, or rooms were last moved.
};

}  // namespace troupe::actors

#pragma once

#include <chrono>
#include <functional>
#include <span>
#include <vector>

#include "store/model.hpp"

namespace troupe::actors {

/// Decides when a node gives rooms to a less loaded one. Only the most loaded node does, only
/// after the gap has lasted, and never so much that the two would change places.
class Balancer {
 public:
  using Clock = std::chrono::steady_clock;

  struct Plan {
    store::NodeId to = 0;
    std::vector<store::RoomId> rooms;
  };

  using MayMove = std::function<bool(store::RoomId, const store::Node& to)>;

  Plan plan(store::NodeId self, std::span<const store::Node> nodes,
            std::vector<store::RoomProgress> own_rooms, const MayMove& may_move,
            Clock::time_point now);

 private:
  Clock::time_point balanced_at_;
};

}  // namespace troupe::actors

#pragma once

#include <cmath>
#include <span>

#include "troupe/combat.hpp"
#include "troupe/content.hpp"

namespace troupe::battle {

/// A place on a path, which must have a point and outlive it.
class Route {
 public:
  explicit Route(std::span<const content::Point> path) : rest_(path) {}

  /// Goes to a distance from the path's start, no less than the last, or to its end.
  void go_to(double distance) {
    for (; !is_at_end(); rest_ = rest_.subspan(1)) {
      const combat::Position from{rest_[0].x, rest_[0].y};
      const combat::Position to{rest_[1].x, rest_[1].y};
      const double length = std::sqrt(combat::distance_squared(from, to));
      if (distance + combat::tolerance < passed_ + length && length > 0) {
        const double share = (distance - passed_) / length;
        position_ = {from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share};
        return;
      }
      passed_ += length;
    }
    position_ = {rest_[0].x, rest_[0].y};
  }

  combat::Position position() const { return position_; }
  bool is_at_end() const { return rest_.size() == 1; }

 private:
  std::span<const content::Point> rest_;  ///< From the last waypoint passed.
  double passed_ = 0;                     ///< The distance to that waypoint.
  combat::Position position_;
};

}  // namespace troupe::battle

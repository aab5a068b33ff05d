#pragma once

#include <cmath>

#include "troupe/battle.hpp"

/// How an enemy follows its path.
namespace troupe::battle {

inline bool is_at_path_end(const Enemy& enemy) {
  return enemy.path_ahead.size() == 1;
}

/// Moves the enemy to a distance from the start of its path, or to the end if the path is shorter.
/// The distance must not be less than in the previous call.
inline void walk_to(Enemy& enemy, double distance) {
  auto& ahead = enemy.path_ahead;
  for (; !is_at_path_end(enemy); ahead = ahead.subspan(1)) {
    const combat::Position from{ahead[0].x, ahead[0].y};
    const combat::Position to{ahead[1].x, ahead[1].y};
    const double length = std::sqrt(combat::distance_squared(from, to));
    if (distance + combat::tolerance < enemy.distance_to_waypoint + length && length > 0) {
      const double share = (distance - enemy.distance_to_waypoint) / length;
      enemy.position = {from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share};
      return;
    }
    enemy.distance_to_waypoint += length;
  }
  enemy.position = {ahead[0].x, ahead[0].y};
}

}  // namespace troupe::battle

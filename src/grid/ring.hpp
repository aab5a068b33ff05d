#pragma once

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "troupe/grid.hpp"

namespace troupe::grid {

/// Visits the cells of `bounds` that are exactly `distance` steps from `centre`, by rising y and
/// then rising x. Returns the first cell for which `visit` returns true.
template <class Visit>
std::optional<Cell> find_in_ring(Area bounds, Cell centre, int distance, Visit visit) {
  const int top = std::min(centre.y + distance, bounds.max.y);
  for (int y = std::max(centre.y - distance, bounds.min.y); y <= top; ++y) {
    const int across = distance - std::abs(y - centre.y);
    const Cell left{centre.x - across, y};
    const Cell right{centre.x + across, y};
    if (left.x >= bounds.min.x && visit(left)) return left;
    if (across > 0 && right.x <= bounds.max.x && visit(right)) return right;
  }
  return std::nullopt;
}

}  // namespace troupe::grid

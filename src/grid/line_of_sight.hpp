#pragma once

#include "grid/map.hpp"

namespace troupe::grid {

/// Whether the line between two cells' centres crosses only floor. It may graze the corner of one
/// wall, but not pass between two. The answer is the same in both directions.
inline bool has_line_of_sight(const Map& map, Cell from, Cell to) {
  const std::int64_t across = std::abs(to.x - from.x);
  const std::int64_t along = std::abs(to.y - from.y);
  const int step_x = to.x > from.x ? 1 : -1;
  const int step_y = to.y > from.y ? 1 : -1;
  // Positive while the line meets a column's edge before a row's, and 0 at a corner.
  std::int64_t lead = across - along;
  for (Cell cell = from; cell != to;) {
    const Cell beside{cell.x + step_x, cell.y};
    const Cell ahead{cell.x, cell.y + step_y};
    if (lead == 0 && !map.is_floor(beside) && !map.is_floor(ahead)) return false;
    cell = {lead >= 0 ? beside.x : cell.x, lead <= 0 ? ahead.y : cell.y};
    lead += (lead <= 0 ? 2 * across : 0) - (lead >= 0 ? 2 * along : 0);
    if (!map.is_floor(cell)) return false;
  }
  return true;
}

}  // namespace troupe::grid

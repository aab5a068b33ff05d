#include <cstdint>
#include <cstdlib>

#include "troupe/grid.hpp"

namespace troupe::grid {

bool has_line_of_sight(const Map& map, Cell from, Cell to) {
  const std::int64_t width = std::abs(to.x - from.x);
  const std::int64_t height = std::abs(to.y - from.y);
  const int step_x = to.x > from.x ? 1 : -1;
  const int step_y = to.y > from.y ? 1 : -1;
  // The sign says where the line leaves the current cell: positive into the next column, negative
  // into the next row, and 0 exactly through the corner.
  std::int64_t side = width - height;
  for (Cell cell = from; cell != to;) {
    const Cell next_column{cell.x + step_x, cell.y};
    const Cell next_row{cell.x, cell.y + step_y};
    if (side == 0 && !map.is_floor(next_column) && !map.is_floor(next_row)) return false;
    cell = {side >= 0 ? next_column.x : cell.x, side <= 0 ? next_row.y : cell.y};
    side += (side <= 0 ? 2 * width : 0) - (side >= 0 ? 2 * height : 0);
    if (!map.is_floor(cell)) return false;
  }
  return true;
}

}  // namespace troupe::grid

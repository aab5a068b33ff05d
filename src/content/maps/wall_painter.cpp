#include "content/maps/wall_painter.hpp"

#include <fmt/format.h>

#include "content/limits.hpp"

namespace troupe::content {

void PaintBudget::spend(const FileLocation& location, std::size_t cells) {
  cells_ += static_cast<std::int64_t>(cells);
  if (!is_spent()) return;
  fail(location, "",
       fmt::format("the layers and wall objects cover more than {} cells in all",
                   limits::painted_cells));
}

void PaintBudget::spend_on(const FileLocation& location, const Shape& shape, grid::Area area) {
  if (area.is_empty()) return;
  spend(location, area.size() + area.height() * shape.corners.size());
}

bool PaintBudget::is_spent() const {
  return cells_ > limits::painted_cells;
}

}  // namespace troupe::content

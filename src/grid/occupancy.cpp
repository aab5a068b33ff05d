#include "troupe/grid.hpp"

#include "grid/ring.hpp"

namespace troupe::grid {
namespace {

Cell nth_cell(std::span<const Area> areas, std::uint64_t index) {
  for (; index >= areas.front().size(); areas = areas.subspan(1)) {
    index -= areas.front().size();
  }
  const Area area = areas.front();
  return {area.min.x + static_cast<int>(index % area.width()),
          area.min.y + static_cast<int>(index / area.width())};
}

}  // namespace

std::optional<Cell> Occupancy::nearest_free(Cell wanted) {
  if (occupied_ >= floor_cells_) return std::nullopt;
  const Area bounds = map_->bounds();
  // If `wanted` is outside the map, a shortest way from it to any cell passes through this one.
  const Cell centre = clamp(wanted, bounds);
  for (int distance = 0; distance < bounds.width() + bounds.height(); ++distance) {
    const auto found =
        find_in_ring(bounds, centre, distance, [&](Cell cell) { return is_free(cell); });
    if (found) return found;
  }
  floor_cells_ = occupied_;
  return std::nullopt;
}

std::optional<Cell> Occupancy::random_free(std::span<const Area> areas, Random& random) const {
  std::uint64_t cells = 0;
  for (const Area area : areas) cells += area.size();
  if (cells == 0) return std::nullopt;
  // Trying random cells is quicker than listing the free ones, unless very few are free.
  for (std::uint64_t draw = 0; draw <= cells / 16; ++draw) {
    if (const Cell cell = nth_cell(areas, random.next() % cells); is_free(cell)) return cell;
  }
  return draw_among_free(areas, random);
}

std::optional<Cell> Occupancy::draw_among_free(std::span<const Area> areas, Random& random) const {
  std::optional<Cell> drawn;
  if (occupied_ >= floor_cells_) return drawn;
  std::uint64_t seen = 0;
  for (const Area area : areas) {
    for (int y = area.min.y; y <= area.max.y; ++y) {
      for (int x = area.min.x; x <= area.max.x; ++x) {
        if (is_free({x, y}) && random.next() % ++seen == 0) drawn = Cell{x, y};
      }
    }
  }
  return drawn;
}

}  // namespace troupe::grid

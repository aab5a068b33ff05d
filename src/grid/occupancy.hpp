#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>

#include "core/random.hpp"
#include "grid/layer.hpp"
#include "grid/map.hpp"

namespace troupe::grid {

constexpr Cell clamp(Cell cell, Area area) {
  return {std::clamp(cell.x, area.min.x, area.max.x), std::clamp(cell.y, area.min.y, area.max.y)};
}

/// Visits the cells of `bounds` at a Manhattan distance from `centre`, by rising y and then x,
/// until `visit` returns true. Returns that cell.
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

/// Who stands on each cell of a map, which must outlive it. Occupants are numbers from 1.
class Occupancy {
 public:
  explicit Occupancy(const Map& map) : map_(&map), occupants_(map.bounds()) {}

  /// 0 for nobody.
  std::uint16_t at(Cell cell) const { return occupants_.at(cell); }
  bool is_free(Cell cell) const { return map_->is_floor(cell) && at(cell) == 0; }

  void occupy(Cell free_cell, std::uint16_t occupant) {
    occupants_.set(free_cell, occupant);
    ++occupied_;
  }

  void vacate(Cell occupied_cell) {
    occupants_.set(occupied_cell, 0);
    --occupied_;
  }

  /// By Manhattan distance, then lowest y, then lowest x. `wanted` may be outside the map.
  std::optional<Cell> nearest_free(Cell wanted);

  /// A free cell of the areas, if they have one.
  std::optional<Cell> random_free(std::span<const Area> areas, Random& random) const;

 private:
  std::optional<Cell> draw_among_free(std::span<const Area> areas, Random& random) const;

  const Map* map_;
  Layer<std::uint16_t> occupants_;
  std::size_t occupied_ = 0;
  std::size_t floor_cells_ = std::numeric_limits<std::size_t>::max();  ///< Known once it is full.
};

}  // namespace troupe::grid

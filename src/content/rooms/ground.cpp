#include "content/rooms/ground.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace troupe::content {
namespace {

std::string area_text(grid::Area area) {
  const std::string first = fmt::format("{} {}", area.min.x, area.min.y);
  return area.min == area.max ? first : fmt::format("{} to {} {}", first, area.max.x, area.max.y);
}

}  // namespace

int floor_cells(const grid::Map& map, grid::Area area, int enough) {
  int count = 0;
  for (int y = area.min.y; y <= area.max.y; ++y) {
    for (int x = area.min.x; x <= area.max.x; ++x) {
      if (count >= enough) return count;
      if (!map.is_wall({x, y})) ++count;
    }
  }
  return count;
}

std::vector<grid::Area> on_floor(Row& row, std::string_view column,
                                 const std::vector<grid::Area>& areas, const grid::Map& map) {
  std::vector<grid::Area> kept;
  for (const grid::Area area : areas) {
    const grid::Area part = overlap(area, map.bounds());
    if (part.is_empty()) {
      row.complain(column, fmt::format("{} is outside the map, which runs from {}", area_text(area),
                                       area_text(map.bounds())));
    } else if (floor_cells(map, part, 1) == 0) {
      row.complain(column, fmt::format("{} is inside a wall", area_text(part)));
    } else {
      kept.push_back(part);
    }
  }
  return kept;
}

Spawn spawn_in(Row& row, std::string_view column, const std::vector<grid::Area>& areas, int count,
               const grid::Map& map) {
  const std::vector<grid::Area> kept = on_floor(row, column, areas, map);
  if (kept.empty()) return {};
  if (kept.size() == 1 && kept.front().size() == 1) return {kept.front().min};

  int standing = 0;
  for (const grid::Area area : kept) standing += floor_cells(map, area, count - standing);
  if (standing < count) {
    row.complain("count", fmt::format("{} do not fit on {} floor cells", count, standing));
  }
  return {kept.front().min, kept};
}

}  // namespace troupe::content

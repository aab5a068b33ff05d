#include "content/rooms/room_map.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace troupe::content {
namespace {

std::string area_text(grid::Area area) {
  const std::string first = fmt::format("{} {}", area.min.x, area.min.y);
  return area.min == area.max ? first : fmt::format("{} to {} {}", first, area.max.x, area.max.y);
}

}  // namespace

// Scanning the first few cells is nearly always enough. Only a large area that is mostly wall needs
// the summed-area table.
int RoomMap::floor_cells(grid::Area area, int enough) {
  const auto [min, max] = area;
  int count = 0;
  int cells_to_scan = 2 * enough + limits::map_side;
  for (int y = min.y; y <= max.y && cells_to_scan > 0; ++y) {
    for (int x = min.x; x <= max.x; ++x, --cells_to_scan) {
      if (count >= enough) return count;
      if (!map().is_wall({x, y})) ++count;
    }
  }
  if (cells_to_scan > 0) return count;
  return std::min(enough, floor_cells_up_to(max) - floor_cells_up_to({min.x - 1, max.y}) -
                              floor_cells_up_to({max.x, min.y - 1}) +
                              floor_cells_up_to({min.x - 1, min.y - 1}));
}

int RoomMap::floor_cells_up_to(grid::Cell corner) {
  const grid::Area bounds = map().bounds();
  if (sums_.empty()) {
    sums_.reserve(bounds.size());
    for (int y = bounds.min.y; y <= bounds.max.y; ++y) {
      for (int x = bounds.min.x, in_row = 0; x <= bounds.max.x; ++x) {
        if (!map().is_wall({x, y})) ++in_row;
        sums_.push_back(in_row + (y > bounds.min.y ? sums_[bounds.index_of({x, y - 1})] : 0));
      }
    }
  }
  return bounds.contains(corner) ? sums_[bounds.index_of(corner)] : 0;
}

std::vector<grid::Area> RoomMap::on_floor(Row& row, std::string_view column,
                                          const std::vector<grid::Area>& areas) {
  std::vector<grid::Area> kept;
  for (const grid::Area area : areas) {
    const grid::Area part = overlap(area, map().bounds());
    if (part.is_empty()) {
      row.report(column, fmt::format("{} is outside the map, which runs from {}", area_text(area),
                                     area_text(map().bounds())));
    } else if (floor_cells(part, 1) == 0) {
      row.report(column, fmt::format("{} is inside a wall", area_text(part)));
    } else {
      kept.push_back(part);
    }
  }
  return kept;
}

Spawn RoomMap::spawn_in(Row& row, std::string_view column, const std::vector<grid::Area>& areas,
                        int count) {
  const std::vector<grid::Area> kept = on_floor(row, column, areas);
  if (kept.empty()) return {};
  if (kept.size() == 1 && kept.front().size() == 1) return {kept.front().min};

  int free_cells = 0;
  for (const grid::Area area : kept) free_cells += floor_cells(area, count - free_cells);
  if (free_cells < count) {
    row.report("count", fmt::format("{} do not fit on {} floor cells", count, free_cells));
  }
  return {kept.front().min, kept};
}

}  // namespace troupe::content

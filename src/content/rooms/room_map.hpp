#pragma once

#include <string_view>
#include <vector>

#include "content/maps/map_file.hpp"
#include "content/tables/table.hpp"

namespace troupe::content {

/// A room's map, with the checks that tables need when they put things on it.
class RoomMap {
 public:
  explicit RoomMap(MapFile file) : file_(std::move(file)) {}

  const MapFile& file() const { return file_; }
  const grid::Map& map() const { return *file_.walls; }

  /// Clips the areas to the map. Reports and drops each area that has no floor.
  std::vector<grid::Area> on_floor(Row& row, std::string_view column,
                                   const std::vector<grid::Area>& areas);

  /// Makes a spawn for `count` creatures, around a single cell or within the areas. Reports a
  /// problem if they do not all fit.
  Spawn spawn_in(Row& row, std::string_view column, const std::vector<grid::Area>& areas,
                 int count);

  /// Counts the floor cells in an area of the map. It stops counting at `enough`.
  int floor_cells(grid::Area area, int enough);

 private:
  int floor_cells_up_to(grid::Cell corner);

  MapFile file_;
  /// A summed-area table of floor cells, which is built when first needed.
  std::vector<int> sums_;
};

}  // namespace troupe::content

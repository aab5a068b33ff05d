#pragma once

#include <string_view>
#include <vector>

#include "content/maps/map_file.hpp"
#include "content/tables/table.hpp"

namespace troupe::content {

/// A room's map, as the tables that put things on it need it.
class Ground {
 public:
  explicit Ground(MapFile file) : file_(std::move(file)) {}

  const MapFile& file() const { return file_; }
  const grid::Map& map() const { return *file_.walls; }

  /// The parts of `areas` that lie on the map. Complains of an area that has no floor.
  std::vector<grid::Area> on_floor(Row& row, std::string_view column,
                                   const std::vector<grid::Area>& areas);

  /// A spawn for `count` creatures: at or around a single cell, or within the areas. Complains if
  /// they cannot all stand there.
  Spawn spawn_in(Row& row, std::string_view column, const std::vector<grid::Area>& areas,
                 int count);

  /// The floor cells of an area of the map, counted no further than `enough`.
  int floor_cells(grid::Area area, int enough);

 private:
  int floor_cells_up_to(grid::Cell corner);

  MapFile file_;
  std::vector<int> sums_;  ///< floor_cells_up_to each cell, once some area has needed it.
};

}  // namespace troupe::content

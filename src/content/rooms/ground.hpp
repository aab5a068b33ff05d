#pragma once

#include <string_view>
#include <vector>

#include "content/tables/table.hpp"

namespace troupe::content {

/// The parts of `areas` that lie on the map. Complains of an area that has no floor.
std::vector<grid::Area> on_floor(Row& row, std::string_view column,
                                 const std::vector<grid::Area>& areas, const grid::Map& map);

/// A spawn for `count` creatures: at or around a single cell, or within the areas. Complains if
/// they cannot all stand there.
Spawn spawn_in(Row& row, std::string_view column, const std::vector<grid::Area>& areas, int count,
               const grid::Map& map);

/// The floor cells of an area of the map, counted no further than `enough`.
int floor_cells(const grid::Map& map, grid::Area area, int enough);

}  // namespace troupe::content

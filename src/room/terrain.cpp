#include "troupe/wire.hpp"

namespace troupe::room {

void write_terrain(const grid::Map& map, wire::Terrain::Builder terrain) {
  const grid::Area bounds = map.bounds();
  terrain.setMinX(bounds.min.x);
  terrain.setMinY(bounds.min.y);
  terrain.setWidth(bounds.width());
  terrain.setHeight(bounds.height());
  auto walls = terrain.initWalls((map.size() + 7) / 8);
  std::size_t index = 0;
  for (int y = bounds.min.y; y <= bounds.max.y; ++y) {
    for (int x = bounds.min.x; x <= bounds.max.x; ++x, ++index) {
      walls[index / 8] |= static_cast<int>(!map.is_floor({x, y})) << index % 8;
    }
  }
}

Terrain::Terrain(wire::Terrain::Reader terrain)
    : bounds_{{terrain.getMinX(), terrain.getMinY()},
              {static_cast<int>(terrain.getMinX() + terrain.getWidth() - 1),
               static_cast<int>(terrain.getMinY() + terrain.getHeight() - 1)}},
      walls_(terrain.getWalls().begin(), terrain.getWalls().end()) {}

bool Terrain::is_floor(grid::Cell cell) const {
  if (!bounds_.contains(cell)) return false;
  const std::size_t index =
      static_cast<std::size_t>(cell.y - bounds_.min.y) * bounds_.width() + cell.x - bounds_.min.x;
  return (walls_.at(index / 8) >> index % 8 & 1) == 0;
}

}  // namespace troupe::room

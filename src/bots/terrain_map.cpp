#include "troupe/client.hpp"

namespace troupe::bots {

grid::Map map_of(const room::Terrain& terrain) {
  const grid::Area bounds = terrain.bounds();
  grid::Map map(bounds);
  for (int y = bounds.min.y; y <= bounds.max.y; ++y) {
    for (int x = bounds.min.x; x <= bounds.max.x; ++x) {
      if (!terrain.is_floor({x, y})) map.set_wall({x, y});
    }
  }
  return map;
}

}  // namespace troupe::bots

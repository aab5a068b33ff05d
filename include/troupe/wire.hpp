#pragma once

// Helpers for writing and reading a kind's Cap'n Proto messages.

#include <optional>

#include "schema/grid.capnp.h"
#include "troupe/core.hpp"
#include "troupe/grid.hpp"

namespace troupe::room {

/// Fills a Cap'n Proto list, which must be as long as `items`. It calls `write(item, element)` for
/// each item and the list's element at the same index.
template <class ListBuilder, class Items, class Write>
void write_each(ListBuilder list, const Items& items, Write write) {
  unsigned index = 0;
  for (const auto& item : items) write(item, list[index++]);
}

inline wire::Direction to_wire(grid::Direction direction) {
  return static_cast<wire::Direction>(direction);
}

/// Returns nothing if the number is not one of the four directions. A client can send any number.
inline std::optional<grid::Direction> direction_of(wire::Direction direction) {
  if (direction > wire::Direction::RIGHT) return std::nullopt;
  return static_cast<grid::Direction>(direction);
}

/// Writes a map's bounds and walls, usually as part of a scene.
void write_terrain(const grid::Map& map, wire::Terrain::Builder terrain);

/// A client's copy of what write_terrain() wrote. It takes one bit for each cell.
class Terrain {
 public:
  Terrain() = default;
  explicit Terrain(wire::Terrain::Reader terrain);

  grid::Area bounds() const { return bounds_; }

  /// False for a wall, and for a cell outside the bounds.
  bool is_floor(grid::Cell cell) const;

 private:
  grid::Area bounds_{{0, 0}, {-1, -1}};
  Bytes walls_;
};

}  // namespace troupe::room

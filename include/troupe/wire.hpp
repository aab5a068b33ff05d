#pragma once

#include <optional>

#include "schema/grid.capnp.h"
#include "troupe/core.hpp"
#include "troupe/grid.hpp"

namespace troupe::room {

/// Calls `write(item, element)` for each item, with the elements of a Cap'n Proto list as long.
template <class ListBuilder, class Items, class Write>
void write_each(ListBuilder list, const Items& items, Write write) {
  unsigned index = 0;
  for (const auto& item : items) write(item, list[index++]);
}

// Maps and directions to and from the wire, for every kind of room.

inline wire::Direction to_wire(grid::Direction direction) {
  return static_cast<wire::Direction>(direction);
}

/// Nothing for a number that is no direction.
inline std::optional<grid::Direction> direction_of(wire::Direction direction) {
  if (direction > wire::Direction::RIGHT) return std::nullopt;
  return static_cast<grid::Direction>(direction);
}

void write_terrain(const grid::Map& map, wire::Terrain::Builder terrain);

/// A client's copy of a map, at one bit a cell.
class Terrain {
 public:
  Terrain() = default;
  explicit Terrain(wire::Terrain::Reader terrain);

  grid::Area bounds() const { return bounds_; }
  bool is_floor(grid::Cell cell) const;

 private:
  grid::Area bounds_{{0, 0}, {-1, -1}};
  Bytes walls_;
};

}  // namespace troupe::room

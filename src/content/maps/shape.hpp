#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "content/maps/transform.hpp"

namespace troupe::content {

/// The outline of a map object. Lengths are in pixels, and y runs down.
struct Shape {
  enum class Form : std::uint8_t { polygon, ellipse, capsule, line };
  using Visit = std::function<void(grid::Cell)>;

  Form form = Form::polygon;
  Point origin;
  double degrees = 0;  ///< Clockwise, about the origin.
  /// Relative to the origin, before rotation. A round form has its bounding box.
  std::vector<Point> corners;
  Point cell_size;
  Transform placement;  ///< For a shape within a tile, this maps the tile's image onto the map.

  /// The cells whose centres lie in the shape's bounding box. If there are none, it is the cell
  /// under the shape's middle.
  grid::Area box() const;

  /// Visits each cell of `within` whose centre lies in the shape. The left and top edges count as
  /// inside. For a line, it visits nothing.
  void fill(grid::Area within, const Visit& visit) const;

  /// Visits each cell of `within` that the line through the corners enters, possibly more than
  /// once. Returns false if part of the line runs exactly between two cells, and so enters neither.
  bool trace(grid::Area within, const Visit& visit) const;

  /// An upper bound on the number of rows and columns that trace() crosses.
  std::size_t length_within(grid::Area within) const;
};

/// The first column or row whose centre is at or past `position`, which is in cells.
int first_centre_from(double position);

}  // namespace troupe::content

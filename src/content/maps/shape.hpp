#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "content/blueprint.hpp"

namespace troupe::content {

/// The outline of a map object. Lengths are in pixels, and y runs down.
struct Shape {
  enum class Form : std::uint8_t { polygon, ellipse, capsule, line };

  Form form = Form::polygon;
  Point origin;
  double degrees = 0;          ///< Clockwise, about the origin.
  std::vector<Point> corners;  ///< From the origin, before turning. For a round form, its box.
  Point cell_size;

  /// The cells whose centres lie in the box around it, or else the one cell under its middle.
  grid::Area box() const;

  /// Visits each cell of `within` whose centre lies in it. Left and top edges are inside.
  void fill(grid::Area within, const std::function<void(grid::Cell)>& visit) const;
};

/// The first column or row whose centre is at or past `position`, which is in cells.
int first_centre_from(double position);

}  // namespace troupe::content

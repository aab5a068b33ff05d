#pragma once

#include "troupe/content.hpp"

namespace troupe::content {

/// An affine transform, which scales, flips, rotates and moves points. The default is the identity.
struct Transform {
  Point x_axis{1, 0};
  Point y_axis{0, 1};
  Point origin;

  /// Rotates clockwise about the point 0 0, as Tiled shows it, and then moves that point to
  /// `origin`.
  static Transform turn(double degrees, Point origin = {});

  Point operator()(Point p) const {
    return {origin.x + (p.x * x_axis.x + p.y * y_axis.x),
            origin.y + (p.x * x_axis.y + p.y * y_axis.y)};
  }

  /// Applies `first`, and then this.
  Transform after(const Transform& first) const;

  /// If the transform scales by 0, its inverse gives points that are not finite.
  Transform inverse() const;
};

}  // namespace troupe::content

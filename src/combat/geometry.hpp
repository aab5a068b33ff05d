#pragma once

namespace troupe::combat {

struct Position {
  double x = 0;
  double y = 0;
};

/// Amounts this close are equal, so that 0.1 + 0.2 is within 0.3 as it is on paper.
inline constexpr double tolerance = 1e-9;

constexpr double distance_squared(Position a, Position b) {
  return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

/// Euclidean and inclusive.
constexpr bool within(double range, Position a, Position b) {
  return distance_squared(a, b) <= (range + tolerance) * (range + tolerance);
}

}  // namespace troupe::combat

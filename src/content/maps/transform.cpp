#include "content/maps/transform.hpp"

#include <cmath>
#include <numbers>

namespace troupe::content {

Transform Transform::turn(double degrees, Point origin) {
  // Rounding makes right angles exact. It also keeps the last digit, which differs between maths
  // libraries, from deciding whether a cell is a wall.
  const auto rounded = [](double value) { return std::round(value * 1e9) / 1e9; };
  const double cos = rounded(std::cos(degrees * std::numbers::pi / 180));
  const double sin = rounded(std::sin(degrees * std::numbers::pi / 180));
  return {{cos, sin}, {-sin, cos}, origin};
}

Transform Transform::after(const Transform& first) const {
  const Transform in_place{x_axis, y_axis};
  return {in_place(first.x_axis), in_place(first.y_axis), (*this)(first.origin)};
}

Transform Transform::inverse() const {
  const double area = x_axis.x * y_axis.y - x_axis.y * y_axis.x;
  Transform back{{y_axis.y / area, -x_axis.y / area}, {-y_axis.x / area, x_axis.x / area}};
  back.origin = back({-origin.x, -origin.y});
  return back;
}

}  // namespace troupe::content

#include "content/maps/shape.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace troupe::content {
namespace {

// Rounded, so that right angles are exact and no maths library's last digit decides a wall.
class Turn {
 public:
  explicit Turn(double degrees)
      : cos_(rounded(std::cos(degrees * std::numbers::pi / 180))),
        sin_(rounded(std::sin(degrees * std::numbers::pi / 180))) {}

  Point operator()(Point p) const { return {p.x * cos_ - p.y * sin_, p.x * sin_ + p.y * cos_}; }

 private:
  static double rounded(double value) { return std::round(value * 1e9) / 1e9; }

  double cos_;
  double sin_;
};

// The corners on the map, in columns and rows.
std::vector<Point> placed_corners(const Shape& shape) {
  const Turn turn(shape.degrees);
  std::vector<Point> placed;
  placed.reserve(shape.corners.size());
  for (const Point corner : shape.corners) {
    const Point turned = turn(corner);
    placed.push_back({(shape.origin.x + turned.x) / shape.cell_size.x,
                      (shape.origin.y + turned.y) / shape.cell_size.y});
  }
  return placed;
}

std::pair<int, int> centres_across(const std::vector<Point>& corners, double Point::* axis) {
  const auto [low, high] = std::ranges::minmax(corners, {}, axis);
  const int first = first_centre_from(low.*axis);
  const int last = first_centre_from(high.*axis) - 1;
  if (first <= last) return {first, last};
  const int middle = first_centre_from(std::floor((low.*axis + high.*axis) / 2));
  return {middle, middle};
}

void fill_polygon(const std::vector<Point>& corners, grid::Area area,
                  const std::function<void(grid::Cell)>& visit) {
  std::vector<int> crossings;
  for (int y = area.min.y; y <= area.max.y; ++y) {
    const double level = 0.5 - y;
    crossings.clear();
    Point a = corners.back();
    for (const Point b : corners) {
      if ((a.y <= level) != (b.y <= level)) {
        crossings.push_back(first_centre_from(a.x + (level - a.y) * (b.x - a.x) / (b.y - a.y)));
      }
      a = b;
    }
    std::ranges::sort(crossings);
    for (std::size_t i = 0; i + 1 < crossings.size(); i += 2) {
      const int last = std::min(crossings[i + 1] - 1, area.max.x);
      for (int x = std::max(crossings[i], area.min.x); x <= last; ++x) visit({x, y});
    }
  }
}

// `point` is from the origin, before turning.
bool round_form_holds(const Shape& shape, Point point) {
  const Point first = shape.corners[0];
  const Point opposite = shape.corners[2];
  const Point half{std::abs(opposite.x - first.x) / 2, std::abs(opposite.y - first.y) / 2};
  const double least = std::min(half.x, half.y);
  if (least == 0) return false;
  const Point radius = shape.form == Shape::Form::ellipse ? half : Point{least, least};
  const double x =
      std::max(0.0, std::abs(point.x - (first.x + opposite.x) / 2) - half.x + radius.x);
  const double y =
      std::max(0.0, std::abs(point.y - (first.y + opposite.y) / 2) - half.y + radius.y);
  return (x / radius.x) * (x / radius.x) + (y / radius.y) * (y / radius.y) <= 1;
}

}  // namespace

int first_centre_from(double position) {
  constexpr double far = 100'000'000;
  return static_cast<int>(std::ceil(std::clamp(position, -far, far) - 0.5));
}

grid::Area Shape::box() const {
  const std::vector<Point> placed = placed_corners(*this);
  const auto [left, right] = centres_across(placed, &Point::x);
  const auto [top, bottom] = centres_across(placed, &Point::y);
  return {{left, -bottom}, {right, -top}};
}

void Shape::fill(grid::Area within, const std::function<void(grid::Cell)>& visit) const {
  if (form == Form::line) return;
  const grid::Area area = overlap(box(), within);
  if (form == Form::polygon) {
    fill_polygon(placed_corners(*this), area, visit);
    return;
  }
  const Turn back(-degrees);
  for (int y = area.min.y; y <= area.max.y; ++y) {
    for (int x = area.min.x; x <= area.max.x; ++x) {
      const Point centre{(x + 0.5) * cell_size.x - origin.x, (0.5 - y) * cell_size.y - origin.y};
      if (round_form_holds(*this, back(centre))) visit({x, y});
    }
  }
}

}  // namespace troupe::content

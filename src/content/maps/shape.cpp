#include "content/maps/shape.hpp"

#include <algorithm>
#include <cmath>

namespace troupe::content {
namespace {

constexpr double far_cells = 100'000'000;

// The positions of the corners on the map, measured in columns and rows.
std::vector<Point> placed_corners(const Shape& shape) {
  const Transform turn = Transform::turn(shape.degrees, shape.origin);
  std::vector<Point> placed;
  placed.reserve(shape.corners.size());
  for (const Point corner : shape.corners) {
    const Point pixel = shape.placement(turn(corner));
    placed.push_back({pixel.x / shape.cell_size.x, pixel.y / shape.cell_size.y});
  }
  return placed;
}

// The first and last column or row that the range from `a` to `b` enters. If both ends lie on the
// same grid line, it enters none, and the first is greater than the last.
std::pair<int, int> entered_between(double a, double b) {
  constexpr double touch = 1e-5;  // A smaller overlap than this is a rounding error.
  const double low = std::clamp(std::min(a, b), -far_cells, far_cells);
  const double high = std::clamp(std::max(a, b), -far_cells, far_cells);
  return {static_cast<int>(std::floor(low + touch)), static_cast<int>(std::ceil(high - touch)) - 1};
}

// Returns false if the segment runs between two cells of the area.
bool trace_segment(Point a, Point b, grid::Area area, const Shape::Visit& visit) {
  const auto [left, right] = entered_between(a.x, b.x);
  const auto [top, bottom] = entered_between(a.y, b.y);
  const int first_row = std::max(top, -area.max.y);
  const int last_row = std::min(bottom, -area.min.y);
  if (left > right) return first_row > last_row || right < area.min.x || left > area.max.x;
  if (top > bottom) {
    return right < area.min.x || left > area.max.x || bottom < -area.max.y || top > -area.min.y;
  }
  const auto x_at = [&](double y) {
    return a.x + (b.x - a.x) * std::clamp((y - a.y) / (b.y - a.y), 0.0, 1.0);
  };
  for (int row = first_row; row <= last_row; ++row) {
    auto [first, last] =
        top == bottom ? std::pair{left, right} : entered_between(x_at(row), x_at(row + 1));
    first = std::min(first, right);  // A steep line may cross a row right on a grid line.
    last = std::max(first, last);
    for (int x = std::max(first, area.min.x); x <= std::min(last, area.max.x); ++x)
      visit({x, -row});
  }
  return true;
}

std::pair<int, int> centres_across(const std::vector<Point>& corners, double Point::* axis) {
  const auto [low, high] = std::ranges::minmax(corners, {}, axis);
  const int first = first_centre_from(low.*axis);
  const int last = first_centre_from(high.*axis) - 1;
  if (first <= last) return {first, last};
  const int middle = first_centre_from(std::floor((low.*axis + high.*axis) / 2));
  return {middle, middle};
}

void fill_polygon(const std::vector<Point>& corners, grid::Area area, const Shape::Visit& visit) {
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

// `point` is relative to the shape's origin, before rotation.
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
  return static_cast<int>(std::ceil(std::clamp(position, -far_cells, far_cells) - 0.5));
}

grid::Area Shape::box() const {
  const std::vector<Point> placed = placed_corners(*this);
  const auto [left, right] = centres_across(placed, &Point::x);
  const auto [top, bottom] = centres_across(placed, &Point::y);
  return {{left, -bottom}, {right, -top}};
}

void Shape::fill(grid::Area within, const Visit& visit) const {
  if (form == Form::line) return;
  const grid::Area area = overlap(box(), within);
  if (area.is_empty()) return;
  if (form == Form::polygon) {
    fill_polygon(placed_corners(*this), area, visit);
    return;
  }
  const Transform turn_back = Transform::turn(-degrees);
  const Transform place_back = placement.inverse();
  for (int y = area.min.y; y <= area.max.y; ++y) {
    for (int x = area.min.x; x <= area.max.x; ++x) {
      const Point centre = place_back({(x + 0.5) * cell_size.x, (0.5 - y) * cell_size.y});
      if (!std::isfinite(centre.x + centre.y)) return;  // The tile was scaled to a size of 0.
      if (round_form_holds(*this, turn_back({centre.x - origin.x, centre.y - origin.y})))
        visit({x, y});
    }
  }
}

bool Shape::trace(grid::Area within, const Visit& visit) const {
  const std::vector<Point> placed = placed_corners(*this);
  bool is_blocking = true;
  for (std::size_t i = 1; i < placed.size(); ++i) {
    if (!trace_segment(placed[i - 1], placed[i], within, visit)) is_blocking = false;
  }
  return is_blocking;
}

std::size_t Shape::length_within(grid::Area within) const {
  const std::vector<Point> placed = placed_corners(*this);
  double length = 0;
  for (std::size_t i = 1; i < placed.size(); ++i) {
    length += std::min<double>(std::abs(placed[i].x - placed[i - 1].x) + 1, within.width()) +
              std::min<double>(std::abs(placed[i].y - placed[i - 1].y) + 1, within.height());
  }
  return static_cast<std::size_t>(length);
}

}  // namespace troupe::content

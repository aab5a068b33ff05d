#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "troupe/core.hpp"

namespace troupe::grid {

/// Up is +y and right is +x.
enum class Direction : std::uint8_t { up, down, left, right };

struct Cell {
  int x = 0;
  int y = 0;

  friend bool operator==(Cell, Cell) = default;
};

/// The cells from `min` to `max`, both included.
struct Area {
  Cell min;
  Cell max;

  constexpr int width() const { return max.x - min.x + 1; }
  constexpr int height() const { return max.y - min.y + 1; }
  constexpr bool contains(Cell cell) const {
    return cell.x >= min.x && cell.x <= max.x && cell.y >= min.y && cell.y <= max.y;
  }

  constexpr bool is_empty() const { return min.x > max.x || min.y > max.y; }
  constexpr std::size_t size() const { return static_cast<std::size_t>(width()) * height(); }
  /// Numbers the area's own cells by rows, from the lowest y.
  constexpr std::size_t index_of(Cell cell) const {
    return static_cast<std::size_t>(cell.y - min.y) * width() + (cell.x - min.x);
  }

  friend bool operator==(Area, Area) = default;
};

/// The cells that are in both. It may be empty.
constexpr Area overlap(Area a, Area b) {
  return {{std::max(a.min.x, b.min.x), std::max(a.min.y, b.min.y)},
          {std::min(a.max.x, b.max.x), std::min(a.max.y, b.max.y)}};
}

constexpr Cell neighbour(Cell cell, Direction direction) {
  return {cell.x + (direction == Direction::right) - (direction == Direction::left),
          cell.y + (direction == Direction::up) - (direction == Direction::down)};
}

constexpr Direction opposite(Direction direction) {
  return static_cast<Direction>(static_cast<int>(direction) ^ 1);
}

constexpr Direction facing_toward(Cell from, Cell to) {
  if (to.x != from.x) return to.x > from.x ? Direction::right : Direction::left;
  return to.y > from.y ? Direction::up : Direction::down;
}

inline int manhattan(Cell a, Cell b) {
  return std::abs(a.x - b.x) + std::abs(a.y - b.y);
}

/// The walls of a rectangle of cells. Rooms share one immutable copy.
class Map {
 public:
  explicit Map(Area bounds) : bounds_(bounds), walls_(bounds.size()) {}

  Area bounds() const { return bounds_; }
  std::size_t size() const { return walls_.size(); }

  /// False for a wall and for any cell outside the bounds.
  bool is_floor(Cell cell) const { return bounds_.contains(cell) && !is_wall(cell); }

  /// These take only cells within the bounds. Indices run by rows, from the lowest y.
  bool is_wall(Cell cell) const { return walls_[index_of(cell)] != 0; }
  void set_wall(Cell cell) { walls_[index_of(cell)] = 1; }
  std::size_t index_of(Cell cell) const { return bounds_.index_of(cell); }

  friend bool operator==(const Map&, const Map&) = default;

 private:
  Area bounds_;
  std::vector<std::uint8_t> walls_;
};

/// Whether the line between two cells' centres crosses only floor. It may graze the corner of one
/// wall, but not pass between two. The answer is the same in both directions.
inline bool has_line_of_sight(const Map& map, Cell from, Cell to) {
  const std::int64_t across = std::abs(to.x - from.x);
  const std::int64_t along = std::abs(to.y - from.y);
  const int step_x = to.x > from.x ? 1 : -1;
  const int step_y = to.y > from.y ? 1 : -1;
  // Positive while the line meets a column's edge before a row's, and 0 at a corner.
  std::int64_t lead = across - along;
  for (Cell cell = from; cell != to;) {
    const Cell beside{cell.x + step_x, cell.y};
    const Cell ahead{cell.x, cell.y + step_y};
    if (lead == 0 && !map.is_floor(beside) && !map.is_floor(ahead)) return false;
    cell = {lead >= 0 ? beside.x : cell.x, lead <= 0 ? ahead.y : cell.y};
    lead += (lead <= 0 ? 2 * across : 0) - (lead >= 0 ? 2 * along : 0);
    if (!map.is_floor(cell)) return false;
  }
  return true;
}

/// A number for each cell of an area, 0 until set. Only the parts that were set take memory, so a
/// few creatures on a huge map cost little.
template <class Number>
class Layer {
 public:
  explicit Layer(Area bounds)
      : bounds_(bounds),
        pages_across_(pages_along(bounds.width())),
        page_starts_(pages_across_ * pages_along(bounds.height())),
        numbers_(page_size) {}

  /// 0 outside the bounds.
  Number at(Cell cell) const {
    return bounds_.contains(cell) ? numbers_[page_starts_[page_of(cell)] + offset_of(cell)] : 0;
  }

  void set(Cell cell, Number number) {
    std::uint32_t& start = page_starts_[page_of(cell)];
    if (start == 0) {
      start = numbers_.size();
      // Doubling would overshoot the whole area.
      const std::size_t whole = (page_starts_.size() + 1) * page_size;
      if (start == numbers_.capacity()) numbers_.reserve(std::min<std::size_t>(start * 2, whole));
      numbers_.resize(start + page_size);
    }
    numbers_[start + offset_of(cell)] = number;
  }

 private:
  static constexpr std::size_t side = 16;
  static constexpr std::size_t page_size = side * side;

  static std::size_t pages_along(int cells) { return (cells + side - 1) / side; }

  std::size_t page_of(Cell cell) const {
    return (cell.y - bounds_.min.y) / side * pages_across_ + (cell.x - bounds_.min.x) / side;
  }

  std::size_t offset_of(Cell cell) const {
    return (cell.y - bounds_.min.y) % side * side + (cell.x - bounds_.min.x) % side;
  }

  Area bounds_;
  std::size_t pages_across_;
  std::vector<std::uint32_t> page_starts_;  ///< Untouched pages share the first, which stays 0.
  std::vector<Number> numbers_;
};

constexpr Cell clamp(Cell cell, Area area) {
  return {std::clamp(cell.x, area.min.x, area.max.x), std::clamp(cell.y, area.min.y, area.max.y)};
}

/// Visits the cells of `bounds` at a Manhattan distance from `centre`, by rising y and then x,
/// until `visit` returns true. Returns that cell.
template <class Visit>
std::optional<Cell> find_in_ring(Area bounds, Cell centre, int distance, Visit visit) {
  const int top = std::min(centre.y + distance, bounds.max.y);
  for (int y = std::max(centre.y - distance, bounds.min.y); y <= top; ++y) {
    const int across = distance - std::abs(y - centre.y);
    const Cell left{centre.x - across, y};
    const Cell right{centre.x + across, y};
    if (left.x >= bounds.min.x && visit(left)) return left;
    if (across > 0 && right.x <= bounds.max.x && visit(right)) return right;
  }
  return std::nullopt;
}

/// Who stands on each cell of a map, which must outlive it. Occupants are numbers from 1.
class Occupancy {
 public:
  explicit Occupancy(const Map& map) : map_(&map), occupants_(map.bounds()) {}

  /// 0 for nobody.
  std::uint16_t at(Cell cell) const { return occupants_.at(cell); }
  bool is_free(Cell cell) const { return map_->is_floor(cell) && at(cell) == 0; }

  void occupy(Cell free_cell, std::uint16_t occupant) {
    occupants_.set(free_cell, occupant);
    ++occupied_;
  }

  void vacate(Cell occupied_cell) {
    occupants_.set(occupied_cell, 0);
    --occupied_;
  }

  /// By Manhattan distance, then lowest y, then lowest x. `wanted` may be outside the map.
  std::optional<Cell> nearest_free(Cell wanted);

  /// A free cell of the areas, if they have one.
  std::optional<Cell> random_free(std::span<const Area> areas, Random& random) const;

 private:
  std::optional<Cell> draw_among_free(std::span<const Area> areas, Random& random) const;

  const Map* map_;
  Layer<std::uint16_t> occupants_;
  std::size_t occupied_ = 0;
  std::size_t floor_cells_ = std::numeric_limits<std::size_t>::max();  ///< Known once it is full.
};

struct Path {
  int cells = 0;    ///< Both ends counted.
  Cell first_step;  ///< The start itself, if the path has one cell.
};

enum class Axis : std::uint8_t { x, y };

/// Four-neighbour A*. An answer depends only on the arguments: the finder holds nothing but scratch
/// memory, about a byte for each cell that a path within the limit could cross.
class PathFinder {
 public:
  static constexpr int unlimited = std::numeric_limits<int>::max();

  /// A shortest path over floor cells, if there is one of at most `max_cells`.
  std::optional<Path> find(const Map& map, Cell from, Cell to, int max_cells = unlimited);

  /// The same over cells on which nobody stands, but for the two ends. Among equally short
  /// paths, it favours those that begin along `first`.
  std::optional<Path> find(const Map& map, const Occupancy& occupancy, Cell from, Cell to,
                           int max_cells, Axis first);

 private:
  template <class IsOpen>
  std::optional<Path> search(const Map& map, Cell from, Cell to, int max_cells, Axis first,
                             IsOpen is_open);

  std::vector<std::uint8_t> marks_;  ///< `search_` for each cell that this search has reached.
  std::uint8_t search_ = 0;
  std::vector<Cell> open_;
  std::vector<Cell> expanded_;
};

/// An interest cell. They are numbered from 1 as they come into use, and 0 is nowhere.
using Zone = std::uint32_t;

/// Divides a map into square zones. Each object has one as its home, and whoever is at home in a
/// zone sees all that is at home in the 3 x 3 zones around it.
class Interest {
 public:
  /// With a side of 0, the whole map is one zone.
  Interest(Area bounds, int side);

  /// The home of an object on `cell`. It keeps its last until it is well outside, so that pacing
  /// along an edge changes nothing.
  Zone home_for(Cell cell, Zone last);

  bool sees(Zone view, Zone zone) const {
    return zone != 0 && std::abs(places_[view].x - places_[zone].x) <= 1 &&
           std::abs(places_[view].y - places_[zone].y) <= 1;
  }

  template <class Visit>
  void for_each_seen(Zone view, Visit visit) const {
    for (const Zone zone : seen_[view]) {
      if (zone != 0) visit(zone);
    }
  }

 private:
  void open_zone(Cell place);

  Cell origin_;
  int side_;
  int margin_;
  Layer<Zone> zones_;
  std::vector<Cell> places_{Cell{}};  ///< Each zone's column and row.
  std::vector<std::array<Zone, 9>> seen_ =
      std::vector<std::array<Zone, 9>>(1);  ///< The zones around each, by rows; 0 if unused.
};

/// Which objects are at home in which zone. Objects are small numbers.
class Homes {
 public:
  Zone of(std::uint16_t object) const {
    return object < entries_.size() ? entries_[object].zone : 0;
  }

  std::span<const std::uint16_t> in(Zone zone) const {
    return zone < members_.size() ? members_[zone] : std::span<const std::uint16_t>{};
  }

  void move(std::uint16_t object, Zone to);

 private:
  struct Entry {
    Zone zone = 0;
    std::uint32_t index = 0;  ///< Among that zone's members.
  };

  std::vector<Entry> entries_;
  std::vector<std::vector<std::uint16_t>> members_;
};

}  // namespace troupe::grid

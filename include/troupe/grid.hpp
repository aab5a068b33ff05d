#pragma once

// Maps of square cells: walls, who stands where, paths, line of sight and interest management.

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

/// A position on a map.
struct Cell {
  int x = 0;
  int y = 0;

  friend bool operator==(Cell, Cell) = default;
};

/// A rectangle of cells. It includes both `min` and `max`.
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

  /// The position of one of the area's cells, counted row by row from `min`.
  constexpr std::size_t index_of(Cell cell) const {
    return static_cast<std::size_t>(cell.y - min.y) * width() + (cell.x - min.x);
  }

  friend bool operator==(Area, Area) = default;
};

/// The cells that are in both areas. The result may be empty.
constexpr Area overlap(Area a, Area b) {
  return {{std::max(a.min.x, b.min.x), std::max(a.min.y, b.min.y)},
          {std::min(a.max.x, b.max.x), std::min(a.max.y, b.max.y)}};
}

/// The cell of `area` that is nearest to `cell`.
constexpr Cell clamp(Cell cell, Area area) {
  return {std::clamp(cell.x, area.min.x, area.max.x), std::clamp(cell.y, area.min.y, area.max.y)};
}

constexpr Cell neighbour(Cell cell, Direction direction) {
  return {cell.x + (direction == Direction::right) - (direction == Direction::left),
          cell.y + (direction == Direction::up) - (direction == Direction::down)};
}

constexpr Direction opposite(Direction direction) {
  return static_cast<Direction>(static_cast<int>(direction) ^ 1);
}

/// Left or right if the cells are in different columns, and otherwise up or down.
constexpr Direction facing_toward(Cell from, Cell to) {
  if (to.x != from.x) return to.x > from.x ? Direction::right : Direction::left;
  return to.y > from.y ? Direction::up : Direction::down;
}

/// The number of steps between two cells if no wall is in the way.
inline int manhattan(Cell a, Cell b) {
  return std::abs(a.x - b.x) + std::abs(a.y - b.y);
}

/// Says which cells of a rectangle are walls. All rooms on a map share one constant copy of it.
class Map {
 public:
  /// Makes a map that is all floor.
  explicit Map(Area bounds) : bounds_(bounds), walls_(bounds.size()) {}

  Area bounds() const { return bounds_; }
  std::size_t size() const { return walls_.size(); }

  /// False for a wall, and for any cell outside the bounds.
  bool is_floor(Cell cell) const { return bounds_.contains(cell) && !is_wall(cell); }

  // These three take only cells that are within the bounds.
  bool is_wall(Cell cell) const { return walls_[index_of(cell)] != 0; }
  void set_wall(Cell cell) { walls_[index_of(cell)] = 1; }
  std::size_t index_of(Cell cell) const { return bounds_.index_of(cell); }

  friend bool operator==(const Map&, const Map&) = default;

 private:
  Area bounds_;
  std::vector<std::uint8_t> walls_;
};

/// Whether the straight line between the centres of two cells crosses only floor. The line may
/// touch the corner of one wall, but it may not pass between two walls whose corners meet. The
/// answer is the same in both directions.
bool has_line_of_sight(const Map& map, Cell from, Cell to);

/// Holds a number for each cell of an area, which is 0 until it is set. Memory is allocated in
/// pages of 16 x 16 cells as they are first set, so a few creatures on a huge map cost little.
template <class Number>
class Layer {
 public:
  explicit Layer(Area bounds)
      : bounds_(bounds),
        pages_across_(pages_along(bounds.width())),
        page_starts_(pages_across_ * pages_along(bounds.height())),
        numbers_(page_size) {}

  /// Returns 0 for a cell outside the bounds.
  Number at(Cell cell) const {
    return bounds_.contains(cell) ? numbers_[page_starts_[page_of(cell)] + offset_of(cell)] : 0;
  }

  /// The cell must be within the bounds.
  void set(Cell cell, Number number) {
    std::uint32_t& start = page_starts_[page_of(cell)];
    if (start == 0) {
      start = numbers_.size();
      // The capacity doubles, but never to more than the whole area needs.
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
  /// Where each page is in `numbers_`. Pages that were never set share the first, which is all 0.
  std::vector<std::uint32_t> page_starts_;
  std::vector<Number> numbers_;
};

/// Records who stands on each cell of a map. The caller numbers the occupants from 1.
class Occupancy {
 public:
  /// The map must outlive this object.
  explicit Occupancy(const Map& map) : map_(&map), occupants_(map.bounds()) {}

  /// The occupant of the cell, or 0 if it has none.
  std::uint16_t at(Cell cell) const { return occupants_.at(cell); }

  /// Whether the cell is floor and has no occupant.
  bool is_free(Cell cell) const { return map_->is_floor(cell) && at(cell) == 0; }

  void occupy(Cell free_cell, std::uint16_t occupant) {
    occupants_.set(free_cell, occupant);
    ++occupied_;
  }

  void vacate(Cell occupied_cell) {
    occupants_.set(occupied_cell, 0);
    --occupied_;
  }

  /// The free cell that is nearest to `wanted`, which may be outside the map. Among equally near
  /// cells it takes the lowest y, and then the lowest x. Returns nothing if the map is full.
  std::optional<Cell> nearest_free(Cell wanted);

  /// A random free cell within the areas. Returns nothing if they have none.
  std::optional<Cell> random_free(std::span<const Area> areas, Random& random) const;

 private:
  std::optional<Cell> draw_among_free(std::span<const Area> areas, Random& random) const;

  const Map* map_;
  Layer<std::uint16_t> occupants_;
  std::size_t occupied_ = 0;
  /// Unknown until a search has found the map full. From then on, a full map needs no search.
  std::size_t floor_cells_ = std::numeric_limits<std::size_t>::max();
};

/// The length of a shortest path, and how it begins.
struct Path {
  int cells = 0;    ///< Includes both ends.
  Cell first_step;  ///< If the path has only one cell, this is that cell.
};

enum class Axis : std::uint8_t { x, y };

/// Finds shortest paths with A*, by steps up, down, left and right.
///
/// A result depends only on the arguments, so a room need not save its finder. The finder holds
/// only scratch memory: about one byte for each cell that a path of `max_cells` could cross.
class PathFinder {
 public:
  static constexpr int unlimited = std::numeric_limits<int>::max();

  /// Finds a shortest path over floor cells. Returns nothing if none has at most `max_cells`.
  std::optional<Path> find(const Map& map, Cell from, Cell to, int max_cells = unlimited);

  /// Does the same, but also avoids occupied cells other than the two ends. Among equally short
  /// paths, it prefers one whose first step is along the axis `first`.
  std::optional<Path> find(const Map& map, const Occupancy& occupancy, Cell from, Cell to,
                           int max_cells, Axis first);

 private:
  template <class IsOpen>
  std::optional<Path> search(const Map& map, Cell from, Cell to, int max_cells, Axis first,
                             IsOpen is_open);

  /// A cell that the current search has reached holds `search_`, so no search needs to clear this.
  std::vector<std::uint8_t> marks_;
  std::uint8_t search_ = 0;
  std::vector<Cell> open_;
  std::vector<Cell> expanded_;
};

/// A square part of a map, also called an interest cell. Zones are numbered from 1 as they come
/// into use, and 0 means no zone.
using Zone = std::uint32_t;

/// Decides which objects a player sees, by dividing a map into zones. Each object has one zone as
/// its home. A player sees the objects of the 3 x 3 zones around its own home.
class Interest {
 public:
  /// `side` is the width of a zone in cells. If it is 0, the whole map is one zone.
  Interest(Area bounds, int side);

  /// Returns the home of an object that is now on `cell`, and whose home was `last` (or 0). An
  /// object keeps its home until it is well outside it, so walking along an edge changes nothing.
  Zone home_for(Cell cell, Zone last);

  /// Whether a player whose home is `view` sees the objects of `zone`.
  bool sees(Zone view, Zone zone) const {
    return zone != 0 && std::abs(positions_[view].x - positions_[zone].x) <= 1 &&
           std::abs(positions_[view].y - positions_[zone].y) <= 1;
  }

  /// Calls `visit(zone)` for each zone in use that a player whose home is `view` sees.
  template <class Visit>
  void for_each_seen(Zone view, Visit visit) const {
    for (const Zone zone : seen_[view]) {
      if (zone != 0) visit(zone);
    }
  }

 private:
  void add_zone(Cell position);

  Cell origin_;
  int side_;
  int margin_;
  Layer<Zone> zones_;
  std::vector<Cell> positions_{Cell{}};  ///< The column and row of each zone.
  /// The 3 x 3 zones around each zone, row by row. Those that are not in use are 0.
  std::vector<std::array<Zone, 9>> seen_ = std::vector<std::array<Zone, 9>>(1);
};

/// Records the home zone of each object, and lists the objects of each zone. The caller identifies
/// objects by small numbers.
class Homes {
 public:
  /// The object's home, or 0 if it has none.
  Zone of(std::uint16_t object) const {
    return object < entries_.size() ? entries_[object].zone : 0;
  }

  /// The objects whose home is `zone`.
  std::span<const std::uint16_t> in(Zone zone) const {
    return zone < members_.size() ? members_[zone] : std::span<const std::uint16_t>{};
  }

  /// Gives the object a new home. The zone 0 removes it.
  void move(std::uint16_t object, Zone to);

 private:
  struct Entry {
    Zone zone = 0;
    std::uint32_t index = 0;  ///< The object's position among that zone's members.
  };

  std::vector<Entry> entries_;
  std::vector<std::vector<std::uint16_t>> members_;
};

}  // namespace troupe::grid

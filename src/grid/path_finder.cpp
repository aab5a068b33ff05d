#include "troupe/grid.hpp"

#include <algorithm>

namespace troupe::grid {
namespace {

// The part of `bounds` that a path can cross if it has at most `spare` more steps than a direct
// path.
Area window_for(Area bounds, Cell a, Cell b, int spare) {
  const int margin = std::min(spare / 2, bounds.width() + bounds.height());
  return overlap(bounds, {{std::min(a.x, b.x) - margin, std::min(a.y, b.y) - margin},
                          {std::max(a.x, b.x) + margin, std::max(a.y, b.y) + margin}});
}

// Tries to reach the goal with only steps toward it, which works for most chases. This needs no
// memory, and gives up at the first dead end.
std::optional<Path> direct_path(const Occupancy& occupancy, Cell from, Cell to, Axis first) {
  const int steps = manhattan(from, to);
  const int step_x = to.x > from.x ? 1 : -1;
  const int step_y = to.y > from.y ? 1 : -1;
  Path path{steps + 1, to};
  Cell cell = from;
  for (int taken = 0; taken < steps - 1; ++taken) {
    const bool has_x = cell.x != to.x;
    const bool has_y = cell.y != to.y;
    const Cell along_x{cell.x + step_x, cell.y};
    const Cell along_y{cell.x, cell.y + step_y};
    const bool takes_x = has_x && (first == Axis::x || !has_y);
    cell = takes_x ? along_x : along_y;
    if (!occupancy.is_free(cell)) {
      cell = takes_x ? along_y : along_x;
      if (!has_x || !has_y || !occupancy.is_free(cell)) return std::nullopt;
    }
    if (taken == 0) path.first_step = cell;
  }
  return path;
}

}  // namespace

// This is A* without a priority queue. A step toward the goal leaves the estimated length of the
// path unchanged, and a step away adds 2. So each round takes all possible steps toward the goal,
// depth first, and then one step away from each cell that it visited.
//
// The search runs from `to` back to `from`, so the cell on which it ends is the path's first step.
template <class IsOpen>
std::optional<Path> PathFinder::search(const Map& map, Cell from, Cell to, int max_cells,
                                       Axis first, IsOpen is_open) {
  if (!map.is_floor(from) || !map.is_floor(to)) return std::nullopt;
  const int direct = manhattan(from, to) + 1;
  if (direct > max_cells) return std::nullopt;
  if (from == to) return Path{1, from};

  const Area window = window_for(map.bounds(), from, to, max_cells - direct);
  marks_.resize(std::max(marks_.size(), window.size()));
  if (++search_ == 0) {
    std::ranges::fill(marks_, 0);
    search_ = 1;
  }
  const auto reach = [&, marks = marks_.data(), search = search_](Cell cell) {
    if (!window.contains(cell)) return;
    std::uint8_t& mark = marks[window.index_of(cell)];
    if (mark == search) return;
    mark = search;
    if (is_open(cell)) open_.push_back(cell);
  };

  open_.clear();
  marks_[window.index_of(to)] = search_;
  open_.push_back(to);
  for (int cells = direct; cells <= max_cells && !open_.empty(); cells += 2) {
    expanded_.clear();
    while (!open_.empty()) {
      const Cell cell = open_.back();
      if (manhattan(cell, from) == 1) return Path{cells, cell};
      open_.pop_back();
      expanded_.push_back(cell);
      const Cell along_y{cell.x, cell.y + (cell.y < from.y ? 1 : -1)};
      if (first == Axis::y && cell.y != from.y) reach(along_y);
      if (cell.x != from.x) reach({cell.x + (cell.x < from.x ? 1 : -1), cell.y});
      if (first == Axis::x && cell.y != from.y) reach(along_y);
    }
    for (const Cell cell : expanded_) {
      if (cell.y >= from.y) reach({cell.x, cell.y + 1});
      if (cell.y <= from.y) reach({cell.x, cell.y - 1});
      if (cell.x >= from.x) reach({cell.x + 1, cell.y});
      if (cell.x <= from.x) reach({cell.x - 1, cell.y});
    }
  }
  return std::nullopt;
}

// Inlining all of the search saves a third of its time.
[[gnu::flatten]] std::optional<Path> PathFinder::find(const Map& map, Cell from, Cell to,
                                                      int max_cells) {
  return search(map, from, to, max_cells, Axis::y, [&](Cell cell) { return !map.is_wall(cell); });
}

[[gnu::flatten]] std::optional<Path> PathFinder::find(const Map& map, const Occupancy& occupancy,
                                                      Cell from, Cell to, int max_cells,
                                                      Axis first) {
  if (manhattan(from, to) < max_cells && map.is_floor(from) && map.is_floor(to)) {
    if (const auto path = direct_path(occupancy, from, to, first)) return path;
  }
  return search(map, from, to, max_cells, first,
                [&](Cell cell) { return !map.is_wall(cell) && occupancy.at(cell) == 0; });
}

}  // namespace troupe::grid

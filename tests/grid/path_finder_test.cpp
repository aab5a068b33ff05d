#include "troupe/grid.hpp"

#include <gtest/gtest.h>

#include <deque>

#include "troupe/core.hpp"

namespace troupe::grid {
namespace {

Cell any_cell(Area area, Random& random) {
  return {area.min.x + static_cast<int>(random.below(area.width())),
          area.min.y + static_cast<int>(random.below(area.height()))};
}

Map scattered_walls(Random& random) {
  const Cell min = any_cell({{-20, -20}, {20, 20}}, random);
  Map map({min, any_cell({min, {min.x + 24, min.y + 24}}, random)});
  for (auto left = random.below(map.size() / 2 + 1); left > 0; --left) {
    map.set_wall(any_cell(map.bounds(), random));
  }
  return map;
}

// The cells of a shortest path from each cell to `goal`, or 0, by breadth-first search.
std::vector<int> cells_to(const Map& map, Cell goal) {
  std::vector<int> cells(map.size());
  if (!map.is_floor(goal)) return cells;
  cells[map.index_of(goal)] = 1;
  for (std::deque<Cell> queue{goal}; !queue.empty(); queue.pop_front()) {
    for (const auto direction :
         {Direction::up, Direction::down, Direction::left, Direction::right}) {
      const Cell next = neighbour(queue.front(), direction);
      if (!map.is_floor(next) || cells[map.index_of(next)] != 0) continue;
      cells[map.index_of(next)] = cells[map.index_of(queue.front())] + 1;
      queue.push_back(next);
    }
  }
  return cells;
}

TEST(PathFinder, AgreesWithBreadthFirstSearch) {
  Random random{1};
  PathFinder finder;
  for (int trial = 0; trial < 10'000; ++trial) {
    SCOPED_TRACE(trial);
    const Map map = scattered_walls(random);
    const Cell from = any_cell(map.bounds(), random);
    const Cell to = any_cell(map.bounds(), random);
    const int limit = trial % 2 == 0 ? PathFinder::unlimited : static_cast<int>(random.below(40));
    const std::vector<int> cells = cells_to(map, to);
    const int shortest = cells[map.index_of(from)];

    const auto path = finder.find(map, from, to, limit);
    ASSERT_EQ(path.has_value(), shortest > 0 && shortest <= limit);
    if (!path || from == to) continue;
    ASSERT_EQ(path->cells, shortest);
    ASSERT_EQ(manhattan(from, path->first_step), 1);
    ASSERT_EQ(cells[map.index_of(path->first_step)], shortest - 1);
    ASSERT_EQ(PathFinder().find(map, from, to, limit)->first_step, path->first_step);
  }
}

TEST(PathFinder, CountsBothEnds) {
  const Map map({{0, 0}, {9, 0}});
  PathFinder finder;
  EXPECT_EQ(finder.find(map, {3, 0}, {3, 0}, 1)->cells, 1);
  EXPECT_EQ(finder.find(map, {0, 0}, {4, 0}, 5)->cells, 5);
  EXPECT_FALSE(finder.find(map, {0, 0}, {4, 0}, 4));
}

TEST(PathFinder, FindsNothingOutsideTheMap) {
  EXPECT_FALSE(PathFinder().find(Map({{0, 0}, {9, 0}}), {0, 0}, {0, 1}));
}

}  // namespace
}  // namespace troupe::grid

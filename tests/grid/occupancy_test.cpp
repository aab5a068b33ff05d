#include "troupe/grid.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace troupe::grid {
namespace {

constexpr Area yard{{-9, -20}, {10, -3}};

Cell cell_near_yard(Random& random, int margin) {
  return {yard.min.x - margin + static_cast<int>(random.below(yard.width() + 2 * margin)),
          yard.min.y - margin + static_cast<int>(random.below(yard.height() + 2 * margin))};
}

Map walled_yard(Random& random) {
  Map map(yard);
  for (int wall = 0; wall < 60; ++wall) map.set_wall(cell_near_yard(random, 0));
  return map;
}

std::optional<Cell> nearest_by_trying_all(const Occupancy& occupancy, Cell wanted) {
  std::optional<Cell> best;
  for (int y = yard.min.y; y <= yard.max.y; ++y) {
    for (int x = yard.min.x; x <= yard.max.x; ++x) {
      if (!occupancy.is_free({x, y})) continue;
      if (!best || manhattan(wanted, {x, y}) < manhattan(wanted, *best)) best = Cell{x, y};
    }
  }
  return best;
}

TEST(Occupancy, FindsTheNearestFreeCellUntilTheMapIsFull) {
  Random random{1};
  const Map map = walled_yard(random);
  Occupancy occupancy(map);
  Cell last;
  for (std::size_t i = 0; i < map.size(); ++i) {
    const Cell wanted = cell_near_yard(random, 5);
    const auto found = occupancy.nearest_free(wanted);
    ASSERT_EQ(found, nearest_by_trying_all(occupancy, wanted));
    if (found) occupancy.occupy(last = *found, 1);
  }
  occupancy.vacate(last);
  EXPECT_EQ(occupancy.nearest_free({}), last);
}

TEST(Occupancy, DrawsEveryFreeCellOfTheAreasAndNoOther) {
  Random random{2};
  const Map map(yard);
  Occupancy occupancy(map);
  const std::vector<Area> areas{{{-9, -20}, {0, -11}}, {{5, -5}, {6, -3}}};
  std::size_t drawn = 0;
  for (; const auto cell = occupancy.random_free(areas, random); ++drawn) {
    ASSERT_TRUE(occupancy.is_free(*cell));
    ASSERT_TRUE(areas[0].contains(*cell) || areas[1].contains(*cell));
    occupancy.occupy(*cell, 1);
  }
  EXPECT_EQ(drawn, areas[0].size() + areas[1].size());
}

TEST(LineOfSight, IsTheSameBothWays) {
  Random random{3};
  const Map map = walled_yard(random);
  int clear = 0;
  for (int i = 0; i < 2000; ++i) {
    const Cell a = cell_near_yard(random, 0);
    const Cell b = cell_near_yard(random, 0);
    if (!map.is_floor(a) || !map.is_floor(b)) continue;
    ASSERT_EQ(has_line_of_sight(map, a, b), has_line_of_sight(map, b, a));
    clear += has_line_of_sight(map, a, b);
  }
  EXPECT_GT(clear, 100);
}

TEST(LineOfSight, GrazesOneCornerButNotTwo) {
  Map map({{0, 0}, {1, 1}});
  map.set_wall({1, 0});
  EXPECT_TRUE(has_line_of_sight(map, {0, 0}, {1, 1}));
  map.set_wall({0, 1});
  EXPECT_FALSE(has_line_of_sight(map, {0, 0}, {1, 1}));
}

}  // namespace
}  // namespace troupe::grid

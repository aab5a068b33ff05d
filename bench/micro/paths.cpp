// Path search on the `crowd` map, whose cells are one tenth walls.

#include <benchmark/benchmark.h>

#include "bench/micro/arena.hpp"
#include "troupe/grid.hpp"

namespace troupe::bench {
namespace {

/// Searches between cells that are `state.range()` steps apart, for paths of up to twice that
/// length, as monsters do.
void path(benchmark::State& state, bool is_walled_off) {
  const int distance = state.range();
  const grid::Cell goal{128, 128};
  grid::Map map = *sample_content().blueprints.at("bench-crowd").map;
  if (!map.is_floor(goal)) return state.SkipWithError("the goal is a wall");
  for (int x = 0; is_walled_off && x <= map.bounds().max.x; ++x) map.set_wall({x, goal.y + 1});

  std::vector<grid::Cell> starts;
  for (int dx = 2 - distance; dx <= distance - 2; ++dx) {
    const grid::Cell start{goal.x + dx, goal.y + distance - std::abs(dx)};
    if (map.is_floor(start)) starts.push_back(start);
  }
  grid::PathFinder finder;
  std::size_t turn = 0;
  for ([[maybe_unused]] auto _ : state) {
    benchmark::DoNotOptimize(finder.find(map, starts[turn++ % starts.size()], goal, 2 * distance));
  }
}

BENCHMARK_CAPTURE(path, open, false)->Arg(10)->Arg(100);
BENCHMARK_CAPTURE(path, walled_off, true)->Arg(10)->Arg(100);

}  // namespace
}  // namespace troupe::bench

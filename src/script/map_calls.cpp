#include <algorithm>
#include <cmath>

#include "content/limits.hpp"
#include "lua/sandbox.hpp"
#include "script/arguments.hpp"
#include "script/calls.hpp"
#include "script/room_context.hpp"
#include "troupe/grid.hpp"

namespace troupe::script {
namespace {

const grid::Map& map_argument(lua_State* state) {
  const auto& map = room_argument(state).origin.blueprint->map;
  if (!map) throw lua::Error("this room has no map; name one in rooms.csv");
  return *map;
}

std::int64_t steps_between(grid::Cell from, grid::Cell to) {
  return std::abs(to.x - from.x) + std::abs(to.y - from.y);
}

int is_floor(lua_State* state) {
  const grid::Map& map = map_argument(state);
  lua_pushboolean(state, static_cast<int>(map.is_floor(cell_at(state, 2))));
  return 1;
}

int can_see(lua_State* state) {
  const grid::Map& map = map_argument(state);
  const grid::Cell from = cell_at(state, 2);
  const grid::Cell to = cell_at(state, 4);
  const bool are_on_floor = map.is_floor(from) && map.is_floor(to);
  if (are_on_floor) lua::Sandbox::of(state).charge(steps_between(from, to));
  lua_pushboolean(state, static_cast<int>(are_on_floor && grid::has_line_of_sight(map, from, to)));
  return 1;
}

int find_path(lua_State* state) {
  constexpr std::int64_t default_steps = 100;
  constexpr std::int64_t max_allowed_steps = 1000;
  const grid::Map& map = map_argument(state);
  const grid::Cell from = cell_at(state, 2);
  const grid::Cell to = cell_at(state, 4);
  const std::int64_t max_steps =
      lua_isnoneornil(state, 6) ? default_steps : integer_at(state, 6, "max_steps");
  if (max_steps < 0 || max_steps > max_allowed_steps)
    throw lua::Error("max_steps must be from 0 to 1000");

  std::optional<grid::Path> path;
  if (map.is_floor(from) && map.is_floor(to) && steps_between(from, to) <= max_steps) {
    thread_local grid::PathFinder finder;
    path = finder.find(map, from, to, static_cast<int>(max_steps) + 1);
    // The search covers at most a square whose side is the path's length.
    const std::int64_t side = path ? path->cells : max_steps;
    lua::Sandbox::of(state).charge(std::min(side * side, static_cast<std::int64_t>(map.size())));
  }
  if (!path) {
    lua_pushnil(state);
    return 1;
  }
  lua_pushinteger(state, path->first_step.x);
  lua_pushinteger(state, path->first_step.y);
  lua_pushinteger(state, path->cells - 1);
  return 3;
}

}  // namespace

void add_map_methods(lua_State* state) {
  add_methods(state, {{"is_floor", is_floor}, {"can_see", can_see}, {"path", find_path}});
}

}  // namespace troupe::script

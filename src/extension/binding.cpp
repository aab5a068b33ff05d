#include "extension/binding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "content/limits.hpp"
#include "lua/sandbox.hpp"
#include "script/arguments.hpp"
#include "script/room_context.hpp"

namespace troupe::extension {
namespace {

constexpr std::array direction_names{"up", "down", "left", "right"};

}  // namespace

void charge(lua_State* state, std::int64_t work) {
  lua::Sandbox::of(state).charge(work);
}

double number_at(lua_State* state, int index, std::string_view what, double min, double max) {
  const double number = lua_type(state, index) == LUA_TNUMBER ? lua_tonumber(state, index) : NAN;
  if (number >= min && number <= max) return number;
  throw lua::Error(fmt::format("{} must be a number from {:.0f} to {:.0f}", what, min, max));
}

int hp_at(lua_State* state, int index, std::string_view what) {
  return static_cast<int>(number_at(state, index, what, 0, content::limits::integer));
}

std::int64_t damage_on_top(lua_State* state, std::int64_t unchanged, std::int64_t max) {
  if (lua_isnil(state, -1)) return unchanged;
  if (lua_type(state, -1) != LUA_TNUMBER || std::isnan(lua_tonumber(state, -1))) {
    throw lua::Error("it must return a number, or nil");
  }
  return static_cast<std::int64_t>(
      std::clamp(lua_tonumber(state, -1), 0.0, static_cast<double>(max)));
}

std::uint32_t id_at(lua_State* state, int index, std::string_view what) {
  if (lua_isnoneornil(state, index)) return 0;
  const std::int64_t id = script::integer_at(state, index, what);
  return id > 0 && id <= UINT32_MAX ? id : 0;
}

grid::Direction direction_at(lua_State* state, int index) {
  const std::string name = script::text_at(state, index, "a direction");
  const auto* found = std::ranges::find(direction_names, name);
  if (found == direction_names.end()) throw lua::Error("a direction is up, down, left or right");
  return static_cast<grid::Direction>(found - direction_names.begin());
}

const char* name_of(grid::Direction direction) {
  return direction_names.at(static_cast<std::size_t>(direction));
}

int push_id(lua_State* state, std::uint32_t id) {
  id == 0 ? lua_pushnil(state) : lua_pushinteger(state, id);
  return 1;
}

int push_flag(lua_State* state, bool flag) {
  lua_pushboolean(state, static_cast<int>(flag));
  return 1;
}

void push_amounts(lua_State* state, const Amounts& amounts) {
  lua_createtable(state, 0, static_cast<int>(amounts.size()));
  for (const Amount& item : amounts) {
    // A row may name an item twice, with two chances.
    lua_getfield(state, -1, item.name.c_str());
    const std::int64_t earlier = lua_tointeger(state, -1);
    lua_pop(state, 1);
    put_integer(state, item.name.c_str(), earlier + item.amount);
  }
}

void put_integer(lua_State* state, const char* key, std::int64_t number) {
  lua_pushinteger(state, number);
  lua_setfield(state, -2, key);
}

void put_number(lua_State* state, const char* key, double number) {
  lua_pushnumber(state, number);
  lua_setfield(state, -2, key);
}

void put_flag(lua_State* state, const char* key, bool flag) {
  push_flag(state, flag);
  lua_setfield(state, -2, key);
}

void put_text(lua_State* state, const char* key, std::string_view text) {
  script::push_text(state, text);
  lua_setfield(state, -2, key);
}

void keep_last_argument(lua_State* state, int arguments) {
  constexpr int copy_handler_and_room = 3;
  lua_pushvalue(state, -1);
  lua_insert(state, -(arguments + copy_handler_and_room));
}

int travel(lua_State* state) {
  constexpr std::int64_t work_of_a_portal = 500;
  const script::RoomContext& room = script::room_argument(state);
  room::Effects::Portal portal;
  portal.player = script::Host::player_at(state, 2);
  portal.destination = script::text_at(state, 3, "a destination");
  const auto& blueprints = room.origin.content->blueprints;
  const auto row = blueprints.find(portal.destination);
  if (row == blueprints.end() || row->second.kind == script::service_kind_name) {
    throw lua::Error(fmt::format("rooms.csv has no room '{}' for players", portal.destination));
  }
  if (!lua_isnoneornil(state, 4)) {
    portal.arrival = script::cell_at(state, 4);
    if (!row->second.map || !row->second.map->bounds().contains(*portal.arrival)) {
      throw lua::Error(fmt::format("that cell is not on the map of '{}'", portal.destination));
    }
  }
  charge(state, work_of_a_portal);
  room.effects->portals.push_back(std::move(portal));
  return 0;
}

}  // namespace troupe::extension

#include "lua/raw_table.hpp"

#include <memory>
#include <stdexcept>

#include "lua/walk.hpp"

namespace troupe::lua::raw {
namespace {

/// This table has a value of each type, a removed key, and an array whose limit Lua has lowered.
constexpr const char* layout_sample = R"(
  local t = {1, 2.5, true, false, "short", {}, 7, 8, gone = 1, [-1] = 0,
    ["a key that is longer than forty bytes, which is long"] = "and so is this value of over forty bytes."}
  t[8], t.gone = nil, nil
  t.length = #t
  t[8] = 8
  return t)";

bool is_value_at(lua_State* state, int index, const Slot& slot) {
  switch (lua_type(state, index)) {
    case LUA_TBOOLEAN:
      return slot.tag == (lua_toboolean(state, index) != 0 ? Tag::is_true : Tag::is_false);
    case LUA_TSTRING:
      return slot.is_string() && slot.text() == string_at(state, index);
    case LUA_TTABLE:
      return slot.tag == Tag::table && slot.as.table == &table_at(state, index);
    default:
      return lua_isinteger(state, index) != 0
                 ? slot.tag == Tag::integer && slot.as.integer == lua_tointeger(state, index)
                 : slot.tag == Tag::real && slot.as.real == lua_tonumber(state, index);
  }
}

bool is_layout_known() {
  const std::unique_ptr<lua_State, decltype(&lua_close)> owner(luaL_newstate(), lua_close);
  lua_State* const state = owner.get();
  if (state == nullptr || luaL_dostring(state, layout_sample) != LUA_OK) return false;
  const Table& table = table_at(state, 1);
  lua_newtable(state);
  const Table* const metatable = &table_at(state, 2);
  lua_setmetatable(state, 1);
  if (table.metatable != metatable || table.array_size() != 8) return false;
  lua_pushnil(state);
  const bool are_alike = table.all_entries([&](const Slot& key, const Slot& value) {
    if (lua_next(state, 1) == 0) return false;
    const bool is_same = is_value_at(state, -2, key) && is_value_at(state, -1, value);
    lua_pop(state, 1);
    return is_same;
  });
  return are_alike && lua_next(state, 1) == 0;
}

}  // namespace

void check_layout() {
  static const bool is_known = is_layout_known();
  if (!is_known) throw std::logic_error("this Lua library does not keep tables as Lua 5.4 does");
}

}  // namespace troupe::lua::raw

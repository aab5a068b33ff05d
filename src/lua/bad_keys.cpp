#include "lua/bad_keys.hpp"

#include <unordered_set>

#include "lua/walk.hpp"
#include "value/utf8.hpp"

namespace troupe::lua {
namespace {

bool has_integer_key(lua_State* state, int table, std::int64_t key) {
  const bool is_there = lua_rawgeti(state, table, key) != LUA_TNIL;
  lua_pop(state, 1);
  return is_there;
}

bool is_bad_key(lua_State* state, int table, int key, Recipient recipient) {
  const int type = lua_type(state, key);
  if (lua_isinteger(state, key) != 0) {
    return recipient == Recipient::client && !value::is_safe(lua_tointeger(state, key));
  }
  if (type != LUA_TSTRING) return type == LUA_TBOOLEAN || type == LUA_TNUMBER || type == LUA_TTABLE;
  if (recipient != Recipient::client) return false;
  const std::string_view text = string_at(state, key);
  const auto integer = value::parse_exact_integer(text);
  return integer ? value::is_safe(*integer) && has_integer_key(state, table, *integer)
                 : !value::is_utf8(text);
}

}  // namespace

bool remove_bad_keys(lua_State* state, int index, Recipient recipient) {
  index = lua_absindex(state, index);
  reserve_stack(state, LUA_MINSTACK);
  lua_newtable(state);
  const int queue = lua_gettop(state);
  const int table = queue + 1;
  const int key = queue + 2;
  std::unordered_set<const void*> known;
  const auto pop_into_queue = [&] {
    if (!lua_istable(state, -1) || !known.insert(lua_topointer(state, -1)).second) {
      return lua_pop(state, 1);
    }
    lua_rawseti(state, queue, std::ssize(known));
  };

  bool has_removed = false;
  lua_pushvalue(state, index);
  pop_into_queue();
  for (lua_Integer next = 1; next <= std::ssize(known); ++next, lua_settop(state, queue)) {
    lua_rawgeti(state, queue, next);
    for (lua_pushnil(state); lua_next(state, table) != 0; lua_settop(state, key)) {
      if (!is_bad_key(state, table, key, recipient)) {
        pop_into_queue();
        continue;
      }
      lua_pushvalue(state, key);
      lua_pushnil(state);
      lua_rawset(state, table);
      has_removed = true;
    }
  }
  lua_pop(state, 1);
  return has_removed;
}

}  // namespace troupe::lua

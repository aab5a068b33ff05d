#include "lua/sandbox.hpp"
#include "lua/sandbox/frozen.hpp"

namespace troupe::lua {

lua_Integer length_of(lua_State* state, int index) {
  const int top = lua_gettop(state);
  luaL_checkstack(state, LUA_MINSTACK, nullptr);
  const int table = push_frozen_contents(state, index) ? top + 1 : lua_absindex(state, index);
  const int base = lua_gettop(state);
  int probes = 0;
  const auto has = [&](lua_Integer key) {
    // Results are popped in batches, because a pop takes as long as a lookup.
    if (++probes % (LUA_MINSTACK - 2) == 0) lua_settop(state, base);
    return lua_rawgeti(state, table, key) != LUA_TNIL;
  };
  // Lua starts its search from the size of the table's array, which depends on the table's history.
  // This search always starts from 1.
  lua_Integer present = 0;
  lua_Integer absent = 1;
  while (present < LUA_MAXINTEGER && has(absent)) {
    present = absent;
    absent = absent > LUA_MAXINTEGER / 2 ? LUA_MAXINTEGER : 2 * absent;
  }
  while (absent - present > 1) {
    const lua_Integer middle = present + (absent - present) / 2;
    (has(middle) ? present : absent) = middle;
  }
  lua_settop(state, top);
  return present;
}

}  // namespace troupe::lua

#include "lua/stdlib/stdlib.hpp"

#include <memory>
#include <mutex>

namespace troupe::lua {

void open_standard_library(lua_State* state) {
  lua_pushglobaltable(state);
  add_base_functions(state);
  luaL_requiref(state, "string", luaopen_string, 1);
  luaL_requiref(state, "table", luaopen_table, 1);
  luaL_requiref(state, "math", luaopen_math, 1);
  luaL_requiref(state, "utf8", luaopen_utf8, 1);
  lua_settop(state, 0);
}

lua_CFunction stock_function(const char* library, const char* name) {
  static std::mutex mutex;
  static const auto stock = [] {
    std::unique_ptr<lua_State, decltype(&lua_close)> state(luaL_newstate(), lua_close);
    luaL_openlibs(state.get());
    lua_pushliteral(state.get(), "");
    lua_getmetatable(state.get(), -1);
    lua_setglobal(state.get(), "");
    return state;
  }();
  const std::scoped_lock lock(mutex);
  lua_settop(stock.get(), 0);
  lua_getglobal(stock.get(), library);
  lua_getfield(stock.get(), -1, name);
  return lua_tocfunction(stock.get(), -1);
}

}  // namespace troupe::lua

#include "lua/stdlib/stdlib.hpp"

#include <memory>
#include <mutex>

namespace troupe::lua {
namespace {

/// Leaves the library's table on the stack.
void open_library(lua_State* state, const char* name, int size, void (*add)(lua_State*)) {
  lua_createtable(state, 0, size);
  add(state);
  lua_pushvalue(state, -1);
  lua_setglobal(state, name);
}

}  // namespace

void open_standard_library(lua_State* state) {
  lua_createtable(state, 0, 32);
  add_base_functions(state);
  lua_rawseti(state, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS);
  open_library(state, "math", 32, add_math_functions);
  open_library(state, "table", 8, add_table_functions);
  open_library(state, "utf8", 8, add_utf8_functions);

  lua_pushliteral(state, "");
  lua_createtable(state, 0, 16);
  add_string_metamethods(state);
  open_library(state, "string", 16, add_string_functions);
  add_pattern_functions(state);
  lua_setfield(state, -2, "__index");
  lua_pushboolean(state, 0);
  lua_setfield(state, -2, "__metatable");
  lua_setmetatable(state, -2);
  lua_settop(state, 0);
}

void add_functions(lua_State* state, std::initializer_list<luaL_Reg> functions) {
  for (const luaL_Reg& function : functions) {
    lua_pushcfunction(state, function.func);
    lua_setfield(state, -2, function.name);
  }
}

lua_CFunction find_stock_function(std::string_view path) {
  static std::mutex mutex;
  static const auto stock_state = [] {
    std::unique_ptr<lua_State, decltype(&lua_close)> state(luaL_newstate(), lua_close);
    luaL_openlibs(state.get());
    lua_pushliteral(state.get(), "");
    lua_getmetatable(state.get(), -1);
    lua_setglobal(state.get(), "strings");
    return state;
  }();
  const std::scoped_lock lock(mutex);
  lua_State* const state = stock_state.get();
  const std::size_t dot = path.find('.');
  lua_settop(state, 0);
  lua_getglobal(state, std::string(path.substr(0, dot)).c_str());
  lua_getfield(state, -1, std::string(path.substr(dot + 1)).c_str());
  return lua_tocfunction(state, -1);
}

std::size_t offset_of_position(lua_Integer position, std::size_t size) {
  const auto length = static_cast<lua_Integer>(size);
  if (position > 0) return static_cast<std::size_t>(std::min(position - 1, length + 1));
  return position == 0 || position < -length ? 0 : static_cast<std::size_t>(length + position);
}

}  // namespace troupe::lua

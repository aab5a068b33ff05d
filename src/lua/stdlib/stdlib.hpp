#pragma once

#include <algorithm>
#include <array>
#include <initializer_list>

#include "lua/sandbox/meter.hpp"

/// Lua's standard library, changed so that it is deterministic and its work is charged. The
/// rewriter charges each call a little, so a function charges only for more than that.
namespace troupe::lua {

/// Sets the globals and the metatable of strings.
void open_standard_library(lua_State* state);

// Each of these fills the table on the stack's top.
void add_base_functions(lua_State* state);
void add_math_functions(lua_State* state);
void add_pattern_functions(lua_State* state);
void add_string_functions(lua_State* state);
void add_string_metamethods(lua_State* state);
void add_table_functions(lua_State* state);
void add_utf8_functions(lua_State* state);

void add_functions(lua_State* state, std::initializer_list<luaL_Reg> functions);

/// Finds a function of Lua's own library by a path such as "string.rep" or "_G.type". The library
/// "strings" is the metatable of strings.
lua_CFunction find_stock_function(std::string_view path);

template <std::size_t size>
struct StockPath {
  constexpr StockPath(const char (&path)[size]) { std::copy_n(path, size, text.begin()); }

  std::array<char, size> text{};
};

/// Runs a function of Lua's own library in place of the running function.
template <StockPath path>
int stock(lua_State* state) {
  static const lua_CFunction function = find_stock_function(path.text.data());
  return function(state);
}

/// The same for a quick function whose arguments from `first` to `last` are numbers.
template <StockPath path, int first = 1, int last = LUAI_MAXSTACK>
int stock_of_numbers(lua_State* state) {
  weigh_numerals(state, first, last);
  return stock<path>(state);
}

/// The offset in a string of `size` bytes for a position that may count from the end. It is from 0
/// to size + 1.
std::size_t offset_of_position(lua_Integer position, std::size_t size);

}  // namespace troupe::lua

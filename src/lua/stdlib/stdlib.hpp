#pragma once

#include <algorithm>
#include <array>
#include <initializer_list>

#include "lua/sandbox/meter.hpp"

/// Lua's standard library, changed so that it is deterministic and its work is counted. The
/// rewriter already charges a little for every call, so a function charges only for work beyond
/// that.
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

/// Finds a function of the stock library, which is Lua's own, by a path such as "string.rep" or
/// "_G.type". The prefix "strings" stands for the metatable of strings.
lua_CFunction find_stock_function(std::string_view path);

/// Lets such a path be a template argument.
template <std::size_t size>
struct StockName {
  constexpr StockName(const char (&path)[size]) { std::copy_n(path, size, text.begin()); }

  std::array<char, size> text{};
};

/// Runs a stock function on the arguments of the current call.
template <StockName path>
int stock(lua_State* state) {
  static const lua_CFunction function = find_stock_function(path.text.data());
  return function(state);
}

/// Does the same for a quick function whose arguments from `first` to `last` are numbers.
template <StockName path, int first = 1, int last = LUAI_MAXSTACK>
int stock_of_numbers(lua_State* state) {
  charge_long_numerals(state, first, last);
  return stock<path>(state);
}

/// Converts a position in a string of `size` bytes, which counts from 1 or back from -1, to an
/// offset from 0 to size + 1.
std::size_t offset_of_position(lua_Integer position, std::size_t size);

}  // namespace troupe::lua

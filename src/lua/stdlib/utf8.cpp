#include <algorithm>
#include <bit>
#include <cstdlib>

#include "lua/sandbox/errors.hpp"
#include "lua/stdlib/stdlib.hpp"
#include "lua/stdlib/text.hpp"

namespace troupe::lua {
namespace {

constexpr const char* invalid_code = "invalid UTF-8 code";

/// How many bytes lie between the positions that are the second and third arguments.
std::size_t bytes_in_range(lua_State* state, lua_Integer default_last) {
  charge_long_numerals(state, 2);
  const std::size_t size = text_argument(state, 1).size();
  const std::size_t first = offset_of_position(luaL_optinteger(state, 2, 1), size);
  const std::size_t last = offset_of_position(luaL_optinteger(state, 3, default_last), size);
  return last >= first ? last - first + 1 : 0;
}

int utf8_len(lua_State* state) {
  charge(state, work_of_scan(bytes_in_range(state, -1)));
  return stock<"utf8.len">(state);
}

int utf8_codepoint(lua_State* state) {
  charge(state, 2 * static_cast<std::int64_t>(bytes_in_range(state, luaL_optinteger(state, 2, 1))));
  return stock<"utf8.codepoint">(state);
}

int utf8_char(lua_State* state) {
  charge(state, 15 * lua_gettop(state));
  stock_of_numbers<"utf8.char">(state);
  return finish_string(state);
}

int utf8_offset(lua_State* state) {
  charge_long_numerals(state, 2);
  const std::size_t size = text_argument(state, 1).size();
  const lua_Integer usual_start = luaL_checkinteger(state, 2) >= 0 ? 1 : -1;
  const auto start =
      static_cast<lua_Integer>(offset_of_position(luaL_optinteger(state, 3, usual_start), size));
  const int count = stock<"utf8.offset">(state);
  const bool is_found = lua_isinteger(state, -count) != 0;
  charge(state, work_of_scan(is_found ? std::abs(lua_tointeger(state, -count) - start) : size));
  return count;
}

bool is_continuation_byte(std::string_view text, std::size_t at) {
  return at < text.size() && (static_cast<unsigned char>(text[at]) & 0xC0) == 0x80;
}

/// Runs Lua's iterator, which is the upvalue, and charges for the bytes that it will skip.
int step_through_codes(lua_State* state) {
  charge_long_numerals(state, 2);
  const std::string_view text = text_argument(state, 1);
  const auto start = static_cast<std::size_t>(lua_tointeger(state, 2));
  std::size_t at = start;
  while (is_continuation_byte(text, at)) ++at;
  charge(state, 4 + work_of_scan(at - start));
  const int count = lua_tocfunction(state, lua_upvalueindex(1))(state);
  if (count == 0) return 0;
  // Lua 5.4.4 skips stray continuation bytes. Later releases refuse them, and so does the sandbox.
  const int size = std::max(1, std::countl_one(static_cast<unsigned char>(text[at])));
  return is_continuation_byte(text, at + size) ? luaL_error(state, invalid_code) : count;
}

int utf8_codes(lua_State* state) {
  luaL_argcheck(state, !is_continuation_byte(text_argument(state, 1), 0), 1, invalid_code);
  charge(state, 20);
  const int count = stock<"utf8.codes">(state);
  lua_pushvalue(state, -count);
  lua_pushcclosure(state, step_through_codes, 1);
  lua_replace(state, -count - 1);
  return count;
}

}  // namespace

void add_utf8_functions(lua_State* state) {
  using namespace std::string_view_literals;
  add_functions(state, {
                           {"char", utf8_char},
                           {"codepoint", utf8_codepoint},
                           {"codes", utf8_codes},
                           {"len", utf8_len},
                           {"offset", utf8_offset},
                       });
  push_string(state, "[\0-\x7F\xC2-\xFD][\x80-\xBF]*"sv);
  lua_setfield(state, -2, "charpattern");
}

}  // namespace troupe::lua

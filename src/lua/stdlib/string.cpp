#include <cctype>
#include <cmath>
#include <cstring>
#include <utility>

#include "lua/stdlib/stdlib.hpp"
#include "lua/stdlib/text.hpp"

namespace troupe::lua {
namespace {

int string_len(lua_State* state) {
  lua_pushinteger(state, std::ssize(text_argument(state, 1)));
  return 1;
}

int string_sub(lua_State* state) {
  text_argument(state, 1);
  stock_of_numbers<"string.sub", 2>(state);
  return finish_string(state);
}

int string_byte(lua_State* state) {
  text_argument(state, 1);
  const int count = stock_of_numbers<"string.byte", 2>(state);
  charge(state, 2 * count);
  return count;
}

int string_char(lua_State* state) {
  charge(state, lua_gettop(state));
  stock_of_numbers<"string.char">(state);
  return finish_string(state);
}

/// For the functions that make a string byte by byte from another.
template <StockName path>
int map_bytes(lua_State* state) {
  charge(state, work_of_scan(text_argument(state, 1).size()));
  stock<path>(state);
  return finish_string(state);
}

int string_rep(lua_State* state) {
  charge_long_numerals(state, 2, 2);
  const std::size_t size = text_argument(state, 1).size();
  const lua_Integer asked = luaL_checkinteger(state, 2);
  const std::size_t gap = lua_isnoneornil(state, 3) ? 0 : text_argument(state, 3).size();
  if (asked <= 0 || size + gap == 0) {
    lua_pushliteral(state, "");
    return 1;
  }
  const std::size_t count = std::min<std::size_t>(asked, max_string_bytes + 2);
  check_string_size(state, count * (size + gap) - gap);
  charge(state, static_cast<std::int64_t>(count));
  stock<"string.rep">(state);
  return finish_string(state);
}

/// Makes an argument of string.format safe for its conversion, and charges for that. Returns the
/// size of a string argument.
std::size_t prepare_conversion(lua_State* state, int argument, char conversion, bool is_long) {
  charge(state, 40);
  if (conversion == 'p')
    luaL_error(state, "'%%p' would show an address, which a script cannot see");
  if (conversion == 's') {
    const std::size_t size = push_text(state, argument).size();
    lua_replace(state, argument);
    charge(state, work_of_bytes(size));
    return size;
  }
  if (lua_type(state, argument) == LUA_TSTRING) {
    const std::size_t size = lua_rawlen(state, argument);
    charge(state, static_cast<std::int64_t>(size) * (conversion == 'q' ? 12 : 1));
  }
  normalize_nan(state, argument);
  if (std::strchr("aAeEfFgG", conversion) != nullptr) {
    // The C library writes floats with long arithmetic, which grows with their exponents.
    int exponent = 0;
    std::frexp(lua_tonumber(state, argument), &exponent);
    charge(state, (is_long ? 400 : 40) + 2 * std::abs(exponent));
  }
  return 0;
}

int string_format(lua_State* state) {
  const std::string_view format = text_argument(state, 1);
  charge(state, work_of_scan(format.size()));
  const int count = lua_gettop(state);
  std::size_t bytes = 0;
  int argument = 1;
  for (std::size_t at = format.find('%'); at < format.size(); at = format.find('%', at + 1)) {
    const std::size_t start = at;
    at = format.find_first_not_of("-+ #.0123456789", start + 1);
    if (at == std::string_view::npos) break;
    if (format[at] == '%') continue;
    if (++argument > count) break;
    const bool has_two_decimals = at >= start + 4 && format[at - 3] == '.';
    bytes += prepare_conversion(state, argument, format[at], has_two_decimals);
    if (bytes > 2 * max_string_bytes) check_string_size(state, bytes);
  }
  stock<"string.format">(state);
  return finish_string(state);
}

/// Charges for reading the format of string.pack, and returns the sum of the sizes in it.
std::size_t read_pack_format(lua_State* state) {
  const std::string_view format = text_argument(state, 1);
  charge(state, 4 * std::ssize(format));
  std::size_t sum = 0;
  std::size_t number = 0;
  for (const char c : format) {
    if (std::isdigit(static_cast<unsigned char>(c)) != 0) {
      number = std::min(10 * number + (c - '0'), max_string_bytes + 1);
    } else {
      sum += std::exchange(number, 0);
    }
  }
  return sum + number;
}

int string_pack(lua_State* state) {
  const std::size_t padded = read_pack_format(state);
  check_string_size(state, padded);
  charge(state, work_of_scan(padded) + 30 * lua_gettop(state));
  for (int i = 2; i <= lua_gettop(state); ++i) normalize_nan(state, i);
  stock_of_numbers<"string.pack", 2>(state);
  return finish_string(state);
}

int string_packsize(lua_State* state) {
  read_pack_format(state);
  return stock<"string.packsize">(state);
}

int string_unpack(lua_State* state) {
  read_pack_format(state);
  text_argument(state, 2);
  const int count = stock_of_numbers<"string.unpack", 3>(state);
  for (int i = 1; i <= count; ++i) {
    charge(state,
           lua_type(state, -i) == LUA_TSTRING ? 12 + work_of_bytes(lua_rawlen(state, -i)) : 1);
  }
  return count;
}

template <StockName path>
int string_arithmetic(lua_State* state) {
  charge(state, 40);
  return stock_of_numbers<path>(state);
}

}  // namespace

void add_string_functions(lua_State* state) {
  add_functions(state, {
                           {"byte", string_byte},
                           {"char", string_char},
                           {"format", string_format},
                           {"len", string_len},
                           {"lower", map_bytes<"string.lower">},
                           {"pack", string_pack},
                           {"packsize", string_packsize},
                           {"rep", string_rep},
                           {"reverse", map_bytes<"string.reverse">},
                           {"sub", string_sub},
                           {"unpack", string_unpack},
                           {"upper", map_bytes<"string.upper">},
                       });
}

void add_string_metamethods(lua_State* state) {
  add_functions(state, {
                           {"__add", string_arithmetic<"strings.__add">},
                           {"__div", string_arithmetic<"strings.__div">},
                           {"__idiv", string_arithmetic<"strings.__idiv">},
                           {"__mod", string_arithmetic<"strings.__mod">},
                           {"__mul", string_arithmetic<"strings.__mul">},
                           {"__sub", string_arithmetic<"strings.__sub">},
                           {"__unm", string_arithmetic<"strings.__unm">},
                       });
}

}  // namespace troupe::lua

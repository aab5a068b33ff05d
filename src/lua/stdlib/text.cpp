#include "lua/stdlib/text.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "lua/sandbox/errors.hpp"
#include "lua/sandbox/meter.hpp"

namespace troupe::lua {
namespace {

using NumeralBuffer = std::array<char, 32>;

/// Writes a number as Lua does, in less time than printf takes.
std::string_view numeral_at(lua_State* state, int index, NumeralBuffer& buffer) {
  char* const first = buffer.data();
  char* const last = first + buffer.size();
  if (lua_isinteger(state, index) != 0) {
    charge(state, 4);
    return {first, std::to_chars(first, last, lua_tointeger(state, index)).ptr};
  }
  charge(state, 30);
  const lua_Number number = lua_tonumber(state, index);
  if (std::isnan(number)) return "nan";
  char* end = std::to_chars(first, last, number, std::chars_format::general, 14).ptr;
  if (std::string_view(first, end).find_first_not_of("-0123456789") == std::string_view::npos) {
    *end++ = '.';
    *end++ = '0';
  }
  return {first, end};
}

}  // namespace

std::string_view push_text(lua_State* state, int index) {
  index = lua_absindex(state, index);
  const int type = lua_type(state, index);
  if (type == LUA_TNUMBER) {
    NumeralBuffer buffer;
    push_string(state, numeral_at(state, index, buffer));
  } else if (type == LUA_TSTRING) {
    lua_pushvalue(state, index);
  } else if (type == LUA_TBOOLEAN) {
    lua_pushstring(state, lua_toboolean(state, index) != 0 ? "true" : "false");
  } else if (luaL_callmeta(state, index, "__tostring") != 0) {
    if (lua_type(state, -1) != LUA_TSTRING) luaL_error(state, "'__tostring' must return a string");
  } else if (const int name = luaL_getmetafield(state, index, "__name"); name != LUA_TSTRING) {
    if (name != LUA_TNIL) lua_pop(state, 1);
    lua_pushstring(state, lua_typename(state, type));
  }
  charge(state, 12);
  return string_at(state, -1);
}

void normalize_nan(lua_State* state, int index) {
  if (lua_type(state, index) != LUA_TNUMBER || !std::isnan(lua_tonumber(state, index))) return;
  lua_pushnumber(state, std::numeric_limits<lua_Number>::quiet_NaN());
  lua_replace(state, index);
}

std::string_view text_argument(lua_State* state, int index) {
  if (lua_type(state, index) == LUA_TNUMBER) {
    push_text(state, index);
    lua_replace(state, index);
  }
  std::size_t size = 0;
  const char* text = luaL_checklstring(state, index, &size);
  return {text, size};
}

void TextBuilder::add(std::string_view text) {
  charge(state_, 2 + work_of_bytes(text.size()));
  check_string_size(state_, bytes_.size() + text.size());
  bytes_.insert(bytes_.end(), text.begin(), text.end());
}

bool TextBuilder::add_value(int index) {
  const int type = lua_type(state_, index);
  if (type != LUA_TSTRING && type != LUA_TNUMBER) return false;
  NumeralBuffer buffer;
  add(type == LUA_TSTRING ? string_at(state_, index) : numeral_at(state_, index, buffer));
  return true;
}

int TextBuilder::push() const {
  lua_pushlstring(state_, bytes_.data(), bytes_.size());
  return finish_string(state_);
}

}  // namespace troupe::lua

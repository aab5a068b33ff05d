#include "lua/stdlib/operators.hpp"

#include <array>
#include <bit>
#include <string>

#include "lua/compiler/hidden.hpp"
#include "lua/sandbox.hpp"
#include "lua/sandbox/errors.hpp"
#include "lua/sandbox/meter.hpp"
#include "lua/sandbox/sealing.hpp"
#include "lua/stdlib/keys.hpp"
#include "lua/stdlib/math.hpp"
#include "lua/stdlib/text.hpp"

namespace troupe::lua {
namespace {

/// The operands are the current call's arguments. `names` has their names, separated by commas.
int raise_operand_error(lua_State* state, const char* action, int operand, std::string_view names) {
  for (int i = 1; i < operand; ++i) names.remove_prefix(names.find(',') + 1);
  const std::string name(names.substr(0, names.find(',')));
  return luaL_error(state, "attempt to %s a %s value%s", action, luaL_typename(state, operand),
                    name.empty() ? "" : (" ('" + name + "')").c_str());
}

/// Pushes what the metamethod of either operand returns. Returns false if neither has one.
bool try_metamethod(lua_State* state, const char* name, int left, int right) {
  if (luaL_getmetafield(state, left, name) == LUA_TNIL &&
      luaL_getmetafield(state, right, name) == LUA_TNIL) {
    return false;
  }
  lua_pushvalue(state, left);
  lua_pushvalue(state, right);
  lua_call(state, 2, 1);
  charge(state, 10);
  return true;
}

int length_operator(lua_State* state) {
  const int type = lua_type(state, 1);
  if (type == LUA_TSTRING) {
    lua_pushinteger(state, static_cast<lua_Integer>(lua_rawlen(state, 1)));
  } else if (try_metamethod(state, "__len", 1, 1)) {
    if (lua_type(state, -1) != LUA_TNUMBER) luaL_error(state, "'__len' must return a number");
  } else if (type == LUA_TTABLE) {
    lua_pushinteger(state, charged_length(state, 1));
  } else {
    return raise_operand_error(state, "get length of", 1, string_at(state, 2));
  }
  return 1;
}

int power_operator(lua_State* state) {
  charge_long_numerals(state, 1, 2);
  int is_base_number = 0;
  int is_exponent_number = 0;
  const lua_Number base = lua_tonumberx(state, 1, &is_base_number);
  const lua_Number exponent = lua_tonumberx(state, 2, &is_exponent_number);
  if (is_base_number != 0 && is_exponent_number != 0) {
    lua_pushnumber(state, charged_power(state, base, exponent));
  } else if (try_metamethod(state, "__pow", 1, 2)) {
    // The rewriter assumes that a power is not a long string.
    charge_long_string(state, -1);
  } else {
    return raise_operand_error(state, "perform arithmetic on", is_base_number != 0 ? 2 : 1,
                               string_at(state, 3));
  }
  return 1;
}

int concat_operator(lua_State* state) {
  const int names = lua_gettop(state);
  // As in Lua, it goes from the right, and joins each run of strings and numbers in one step.
  for (int last = names - 1; last > 1;) {
    int first = last + 1;
    while (first > 1 && lua_isstring(state, first - 1) != 0) --first;
    if (first < last) {
      TextBuilder text(state);
      for (int i = first; i <= last; ++i) text.add_value(i);
      text.push();
      last = first;
    } else if (try_metamethod(state, "__concat", last - 1, last)) {
      --last;
    } else {
      const int bad_operand = lua_isstring(state, last - 1) != 0 ? last : last - 1;
      return raise_operand_error(state, "concatenate", bad_operand, string_at(state, names));
    }
    if (last > 1) lua_replace(state, last);
  }
  return 1;
}

int charge_operand(lua_State* state) {
  lua_settop(state, 1);
  charge_long_string(state, 1);
  return 1;
}

int pass_values(lua_State* state) {
  const int count = lua_gettop(state);
  charge(state, count);
  return count;
}

}  // namespace

lua_CFunction hidden_function(std::string_view name) {
  static constexpr auto functions = std::to_array<std::pair<std::string_view, lua_CFunction>>({
      {hidden::refuel, Meter::refuel},
      {hidden::charge_if_long, charge_operand},
      {hidden::concat, concat_operator},
      {hidden::length, length_operator},
      {hidden::power, power_operator},
      {hidden::values, pass_values},
      {hidden::any_key, has_any_key},
      {hidden::each_key, each_key},
      {hidden::only_indexed, note_only_indexed},
  });
  for (const auto& [hidden_name, function] : functions) {
    if (hidden_name == name) return function;
  }
  return nullptr;
}

lua_Integer charged_length(lua_State* state, int index) {
  const lua_Integer length = length_of(state, index);
  charge(state,
         4 + 2 * static_cast<std::int64_t>(std::bit_width(static_cast<lua_Unsigned>(length))));
  return length;
}

}  // namespace troupe::lua

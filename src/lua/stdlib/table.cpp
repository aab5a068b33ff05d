#include <numeric>
#include <vector>

#include "lua/sandbox.hpp"
#include "lua/sandbox/frozen.hpp"
#include "lua/stdlib/operators.hpp"
#include "lua/stdlib/stdlib.hpp"
#include "lua/stdlib/text.hpp"

// Like the stock functions, these use metamethods, so a frozen table refuses their writes.
namespace troupe::lua {
namespace {

/// Charges for each position from `first` to `last`, and returns how many they are.
lua_Integer charge_positions(lua_State* state, lua_Integer first, lua_Integer last,
                             std::int64_t work) {
  if (first > last) return 0;
  const lua_Unsigned span = static_cast<lua_Unsigned>(last) - static_cast<lua_Unsigned>(first);
  const auto count = static_cast<lua_Integer>(std::min<lua_Unsigned>(span, 2 * max_work)) + 1;
  charge(state, count * work);
  return count;
}

/// `#` of the first argument.
lua_Integer list_length(lua_State* state) {
  if (luaL_getmetafield(state, 1, "__len") == LUA_TNIL) {
    luaL_checktype(state, 1, LUA_TTABLE);
    return charged_length(state, 1);
  }
  lua_pop(state, 1);
  lua_len(state, 1);
  if (lua_type(state, -1) != LUA_TNUMBER) luaL_error(state, "object length is not an integer");
  const lua_Integer length = luaL_checkinteger(state, -1);
  lua_pop(state, 1);
  return length;
}

lua_Integer last_position(lua_State* state, int argument) {
  return lua_isnoneornil(state, argument) ? list_length(state) : luaL_checkinteger(state, argument);
}

int table_insert(lua_State* state) {
  const lua_Integer length = list_length(state);
  luaL_argcheck(state, length >= 0 && length < LUA_MAXINTEGER, 1, "length out of bounds");
  lua_Integer position = length + 1;
  if (lua_gettop(state) == 3) {
    charge_long_numerals(state, 2, 2);
    position = luaL_checkinteger(state, 2);
    luaL_argcheck(state, position >= 1 && position <= length + 1, 2, "position out of bounds");
    charge_positions(state, position, length, 2);
    for (lua_Integer i = length; i >= position; --i) {
      lua_geti(state, 1, i);
      lua_seti(state, 1, i + 1);
    }
  } else if (lua_gettop(state) != 2) {
    return luaL_error(state, "wrong number of arguments to 'insert'");
  }
  lua_seti(state, 1, position);
  return 0;
}

int table_remove(lua_State* state) {
  charge_long_numerals(state, 2);
  const lua_Integer length = list_length(state);
  lua_Integer position = luaL_optinteger(state, 2, length);
  luaL_argcheck(state, position == length || (position >= 1 && position - 1 <= length), 2,
                "position out of bounds");
  charge_positions(state, position, length, 2);
  lua_geti(state, 1, position);
  for (; position < length; ++position) {
    lua_geti(state, 1, position + 1);
    lua_seti(state, 1, position);
  }
  lua_pushnil(state);
  lua_seti(state, 1, position);
  return 1;
}

int table_concat(lua_State* state) {
  charge_long_numerals(state, 3);
  const lua_Integer last = last_position(state, 4);
  const std::string_view separator = lua_isnoneornil(state, 2) ? "" : text_argument(state, 2);
  TextBuilder text(state);
  for (lua_Integer i = luaL_optinteger(state, 3, 1); i <= last; ++i) {
    lua_geti(state, 1, i);
    if (!text.add_value(-1)) {
      return luaL_error(state, "invalid value (%s) at index %I in table for 'concat'",
                        luaL_typename(state, -1), i);
    }
    lua_pop(state, 1);
    if (i == last) break;
    text.add(separator);
  }
  return text.push();
}

int table_unpack(lua_State* state) {
  charge_long_numerals(state, 2);
  const lua_Integer last = last_position(state, 3);
  charge_positions(state, luaL_optinteger(state, 2, 1), last, 3);
  lua_settop(state, 2);
  lua_pushinteger(state, last);
  return stock<"table.unpack">(state);
}

int table_pack(lua_State* state) {
  charge(state, 30 + lua_gettop(state));
  return stock<"table.pack">(state);
}

int table_move(lua_State* state) {
  charge_long_numerals(state, 2);
  charge_positions(state, luaL_checkinteger(state, 2), luaL_checkinteger(state, 3), 3);
  return stock<"table.move">(state);
}

/// Compares two values on the stack, with the second argument if that is a function.
bool sorts_before(lua_State* state, bool has_function, int a, int b) {
  if (!has_function) {
    charge(state, 3);
    charge_long_string(state, a);
    return lua_compare(state, a, b, LUA_OPLT) != 0;
  }
  charge(state, 10);
  lua_pushvalue(state, 2);
  lua_pushvalue(state, a);
  lua_pushvalue(state, b);
  lua_call(state, 2, 1);
  const bool is_before = lua_toboolean(state, -1) != 0;
  lua_pop(state, 1);
  return is_before;
}

// This is a merge sort of our own. A script sees every comparison, and those of std::stable_sort
// may differ between C++ libraries. It is safe whatever the script's function returns.
int table_sort(lua_State* state) {
  constexpr int first_slot = 3;
  const auto count = static_cast<int>(charge_positions(state, 1, list_length(state), 8));
  const bool has_function = !lua_isnoneornil(state, 2);
  if (has_function) luaL_checktype(state, 2, LUA_TFUNCTION);
  lua_settop(state, 2);
  luaL_checkstack(state, count + LUA_MINSTACK, "too many values to sort");
  for (int i = 1; i <= count; ++i) lua_geti(state, 1, i);

  std::vector<int> slots(count);
  std::vector<int> merged(count);
  std::iota(slots.begin(), slots.end(), first_slot);
  for (int width = 1; width < count; width *= 2) {
    for (int start = 0; start < count; start += 2 * width) {
      const int middle = std::min(start + width, count);
      const int end = std::min(middle + width, count);
      for (int left = start, right = middle, out = start; out < end; ++out) {
        const bool takes_right =
            left == middle ||
            (right < end && sorts_before(state, has_function, slots[right], slots[left]));
        merged[out] = slots[takes_right ? right++ : left++];
      }
    }
    slots.swap(merged);
  }
  for (int i = 0; i < count; ++i) {
    lua_pushvalue(state, slots[i]);
    lua_seti(state, 1, i + 1);
  }
  return 0;
}

int table_copy(lua_State* state) {
  constexpr int copies = 2;   // From each table that was found to its copy.
  constexpr int pending = 3;  // The tables whose copies are still empty.
  constexpr int source = 4;
  constexpr int copy = 5;
  luaL_checktype(state, 1, LUA_TTABLE);
  lua_settop(state, 1);
  lua_newtable(state);
  lua_newtable(state);
  lua_Integer pending_count = 0;
  const auto replace_with_copy = [&] {
    lua_pushvalue(state, -1);
    if (lua_rawget(state, copies) == LUA_TNIL) {
      charge(state, 80);
      lua_copy(state, -2, -1);
      lua_rawseti(state, pending, ++pending_count);
      lua_newtable(state);
      lua_pushvalue(state, -2);
      lua_pushvalue(state, -2);
      lua_rawset(state, copies);
    }
    lua_replace(state, -2);
  };
  lua_pushvalue(state, 1);
  replace_with_copy();
  lua_replace(state, 1);
  for (; pending_count > 0; lua_settop(state, pending)) {
    lua_rawgeti(state, pending, pending_count--);
    lua_pushvalue(state, source);
    lua_rawget(state, copies);
    if (push_script_metatable(state, source)) set_script_metatable(state, copy);
    if (push_frozen_contents(state, source)) lua_replace(state, source);
    for (lua_pushnil(state); lua_next(state, source) != 0; lua_rawset(state, copy)) {
      charge(state, 15);
      charge_long_string(state, -2);
      if (lua_istable(state, -1)) replace_with_copy();
      lua_pushvalue(state, -2);
      lua_insert(state, -2);
    }
  }
  lua_settop(state, 1);
  return 1;
}

}  // namespace

void add_table_functions(lua_State* state) {
  add_functions(state, {
                           {"concat", table_concat},
                           {"copy", table_copy},
                           {"insert", table_insert},
                           {"move", table_move},
                           {"pack", table_pack},
                           {"remove", table_remove},
                           {"sort", table_sort},
                           {"unpack", table_unpack},
                       });
}

}  // namespace troupe::lua

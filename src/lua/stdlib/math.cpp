#include "lua/stdlib/math.hpp"

#include <sleef.h>

#include <bit>
#include <cmath>
#include <numbers>

#include "lua/sandbox/environment.hpp"
#include "lua/stdlib/stdlib.hpp"

// The C library chooses its code by the processor, and the results differ in the last bit. SLEEF's
// "cinz" functions give the same bits everywhere. Functions that IEEE 754 defines exactly, such as
// sqrt, are left to Lua.
namespace troupe::lua {
namespace {

constexpr std::int64_t work_of_sleef = 25;

template <auto function>
int apply_sleef(lua_State* state) {
  charge_long_numerals(state, 1);
  charge(state, work_of_sleef);
  lua_pushnumber(state, function(luaL_checknumber(state, 1)));
  return 1;
}

int math_atan(lua_State* state) {
  charge_long_numerals(state, 1);
  charge(state, work_of_sleef);
  const lua_Number y = luaL_checknumber(state, 1);
  lua_pushnumber(state, Sleef_cinz_atan2d1_u10purec(y, luaL_optnumber(state, 2, 1)));
  return 1;
}

int math_log(lua_State* state) {
  if (lua_isnoneornil(state, 2)) return apply_sleef<Sleef_cinz_logd1_u10purec>(state);
  const lua_Number base = luaL_checknumber(state, 2);
  if (base == 2) return apply_sleef<Sleef_cinz_log2d1_u10purec>(state);
  if (base == 10) return apply_sleef<Sleef_cinz_log10d1_u10purec>(state);
  apply_sleef<Sleef_cinz_logd1_u10purec>(state);
  lua_pushnumber(state, lua_tonumber(state, -1) / Sleef_cinz_logd1_u10purec(base));
  return 1;
}

int math_fmod(lua_State* state) {
  charge_long_numerals(state, 1);
  // The C library takes a step for each bit between the two exponents.
  int dividend = 0;
  int divisor = 0;
  std::frexp(luaL_checknumber(state, 1), &dividend);
  std::frexp(luaL_checknumber(state, 2), &divisor);
  charge(state, 4 + std::max(dividend - divisor, 0));
  return stock<"math.fmod">(state);
}

template <StockName path>
int math_extreme(lua_State* state) {
  const int count = lua_gettop(state);
  for (int i = 1; i <= count; ++i) charge_long_string(state, i);
  charge(state, count);
  return stock<path>(state);
}

std::uint64_t draw_random(lua_State* state) {
  const Environment& environment = Environment::of(state);
  if (!environment.is_sealed || !environment.options.random) {
    luaL_error(state, "math.random works only in a handler, where it uses the room's generator");
  }
  charge(state, 20);
  return environment.options.random();
}

int math_random(lua_State* state) {
  const int count = lua_gettop(state);
  if (count > 2) return luaL_error(state, "wrong number of arguments");
  if (count == 0) {
    lua_pushnumber(state, static_cast<lua_Number>(draw_random(state) >> 11) * 0x1p-53);
    return 1;
  }
  charge_long_numerals(state, 1);
  lua_Integer low = count == 2 ? luaL_checkinteger(state, 1) : 1;
  lua_Integer high = luaL_checkinteger(state, count);
  if (count == 1 && high == 0) {
    low = LUA_MININTEGER;
    high = LUA_MAXINTEGER;
  }
  luaL_argcheck(state, low <= high, count, "interval is empty");
  // The draws below `unfair` would make some results more likely than others.
  const std::uint64_t choices =
      static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low) + 1;
  std::uint64_t draw = draw_random(state);
  if (choices != 0) {
    if (draw < choices) {
      for (const std::uint64_t unfair = -choices % choices; draw < unfair;)
        draw = draw_random(state);
    }
    draw %= choices;
  }
  const std::uint64_t chosen = static_cast<std::uint64_t>(low) + draw;
  lua_pushinteger(state, static_cast<lua_Integer>(chosen));
  return 1;
}

int math_randomseed(lua_State* state) {
  return luaL_error(state, "math.randomseed is not needed: each room has a seeded generator");
}

}  // namespace

lua_Number charged_power(lua_State* state, lua_Number base, lua_Number exponent) {
  if (exponent == 2) return base * base;
  if (exponent == 0.5 && base > 0) return std::sqrt(base);
  charge(state, 2 * work_of_sleef);
  return Sleef_cinz_powd1_u10purec(base, exponent);
}

void add_math_functions(lua_State* state) {
  add_functions(state, {
                           {"abs", stock_of_numbers<"math.abs">},
                           {"acos", apply_sleef<Sleef_cinz_acosd1_u10purec>},
                           {"asin", apply_sleef<Sleef_cinz_asind1_u10purec>},
                           {"atan", math_atan},
                           {"ceil", stock_of_numbers<"math.ceil">},
                           {"cos", apply_sleef<Sleef_cinz_cosd1_u10purec>},
                           {"deg", stock_of_numbers<"math.deg">},
                           {"exp", apply_sleef<Sleef_cinz_expd1_u10purec>},
                           {"floor", stock_of_numbers<"math.floor">},
                           {"fmod", math_fmod},
                           {"log", math_log},
                           {"max", math_extreme<"math.max">},
                           {"min", math_extreme<"math.min">},
                           {"modf", stock_of_numbers<"math.modf">},
                           {"rad", stock_of_numbers<"math.rad">},
                           {"random", math_random},
                           {"randomseed", math_randomseed},
                           {"sin", apply_sleef<Sleef_cinz_sind1_u10purec>},
                           {"sqrt", stock_of_numbers<"math.sqrt">},
                           {"tan", apply_sleef<Sleef_cinz_tand1_u10purec>},
                           {"tointeger", stock_of_numbers<"math.tointeger">},
                           {"type", stock<"math.type">},
                           {"ult", stock_of_numbers<"math.ult">},
                       });
  lua_pushnumber(state, std::numbers::pi);
  lua_setfield(state, -2, "pi");
  lua_pushnumber(state, HUGE_VAL);
  lua_setfield(state, -2, "huge");
  lua_pushinteger(state, LUA_MAXINTEGER);
  lua_setfield(state, -2, "maxinteger");
  lua_pushinteger(state, LUA_MININTEGER);
  lua_setfield(state, -2, "mininteger");
}

}  // namespace troupe::lua

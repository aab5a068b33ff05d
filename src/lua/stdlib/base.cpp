#include "lua/sandbox/environment.hpp"
#include "lua/sandbox/errors.hpp"
#include "lua/sandbox/frozen.hpp"
#include "lua/sandbox/modules.hpp"
#include "lua/stdlib/keys.hpp"
#include "lua/stdlib/operators.hpp"
#include "lua/stdlib/stdlib.hpp"
#include "lua/stdlib/text.hpp"

namespace troupe::lua {
namespace {

constexpr int deep_error_level = 40;

/// Charges each error, and then runs the handler that xpcall() gave, if there is one.
int on_protected_error(lua_State* state) {
  Meter& meter = Meter::of(state);
  const std::size_t size = lua_type(state, 1) == LUA_TSTRING ? lua_rawlen(state, 1) : 0;
  // An exception takes longer for each C function that it passes.
  lua_Debug frame;
  const int weight = lua_getstack(state, deep_error_level, &frame) != 0 ? 20 : 1;
  if (!meter.try_charge(state, weight * work_of_error + work_of_bytes(size))) return 1;
  meter.note_new_strings(state);
  if (lua_isnone(state, lua_upvalueindex(1))) return 1;
  lua_pushvalue(state, lua_upvalueindex(1));
  lua_insert(state, 1);
  lua_call(state, 1, 1);
  return 1;
}

/// The stack holds the message handler, the function and its arguments.
int finish_protected_call(lua_State* state) {
  charge(state, 10 + lua_gettop(state));
  const int status = lua_pcall(state, lua_gettop(state) - 2, LUA_MULTRET, 1);
  Meter& meter = Meter::of(state);
  meter.check_for_refused_memory(state);
  if (meter.fault()) return raise_fault(state);
  luaL_checkstack(state, 1, nullptr);
  lua_pushboolean(state, status == LUA_OK ? 1 : 0);
  lua_replace(state, 1);
  charge(state, lua_gettop(state));
  return lua_gettop(state);
}

int base_pcall(lua_State* state) {
  luaL_checkany(state, 1);
  lua_pushcfunction(state, on_protected_error);
  lua_insert(state, 1);
  return finish_protected_call(state);
}

int base_xpcall(lua_State* state) {
  luaL_checktype(state, 2, LUA_TFUNCTION);
  charge(state, 15);
  lua_pushvalue(state, 2);
  lua_pushcclosure(state, on_protected_error, 1);
  lua_copy(state, 1, 2);
  lua_replace(state, 1);
  return finish_protected_call(state);
}

int base_getmetatable(lua_State* state) {
  luaL_checkany(state, 1);
  charge(state, 10);
  if (luaL_getmetafield(state, 1, "__metatable") != LUA_TNIL) return 1;
  // The metatable of a userdata is the owner's, and is not frozen.
  if (!lua_istable(state, 1) || !push_script_metatable(state, 1)) lua_pushnil(state);
  return 1;
}

int base_setmetatable(lua_State* state) {
  luaL_checktype(state, 1, LUA_TTABLE);
  luaL_argexpected(state, lua_isnil(state, 2) || lua_istable(state, 2), 2, "nil or table");
  charge(state, 25);
  check_writable(state, 1);
  if (luaL_getmetafield(state, 1, "__metatable") != LUA_TNIL) {
    return luaL_error(state, "cannot change a protected metatable");
  }
  lua_settop(state, 2);
  set_script_metatable(state, 1);
  return 1;
}

int base_rawget(lua_State* state) {
  charge_long_string(state, 2);
  if (lua_istable(state, 1) && push_frozen_contents(state, 1)) lua_replace(state, 1);
  return stock<"_G.rawget">(state);
}

int base_rawset(lua_State* state) {
  charge_long_string(state, 2);
  luaL_checktype(state, 1, LUA_TTABLE);
  luaL_checkany(state, 3);
  check_writable(state, 1, 2);
  return stock<"_G.rawset">(state);
}

int base_rawlen(lua_State* state) {
  if (!lua_istable(state, 1)) return stock<"_G.rawlen">(state);
  lua_pushinteger(state, charged_length(state, 1));
  return 1;
}

int base_rawequal(lua_State* state) {
  charge_long_string(state, 1);
  return stock<"_G.rawequal">(state);
}

int step_through_list(lua_State* state) {
  charge_long_numerals(state, 2, 2);
  const auto position =
      static_cast<lua_Integer>(static_cast<lua_Unsigned>(luaL_checkinteger(state, 2)) + 1);
  lua_pushinteger(state, position);
  return lua_geti(state, 1, position) == LUA_TNIL ? 1 : 2;
}

int base_ipairs(lua_State* state) {
  luaL_checkany(state, 1);
  lua_pushcfunction(state, step_through_list);
  lua_pushvalue(state, 1);
  lua_pushinteger(state, 0);
  return 3;
}

int base_tostring(lua_State* state) {
  luaL_checkany(state, 1);
  push_text(state, 1);
  return 1;
}

int base_tonumber(lua_State* state) {
  if (lua_type(state, 1) == LUA_TSTRING) {
    charge(state, 15 + static_cast<std::int64_t>(lua_rawlen(state, 1)));
  }
  return stock_of_numbers<"_G.tonumber", 2>(state);
}

int base_print(lua_State* state) {
  std::string line;
  const int count = lua_gettop(state);
  for (int i = 1; i <= count && line.size() <= max_print_bytes; ++i) {
    line.append(i > 1 ? "\t" : "").append(push_text(state, i).substr(0, max_print_bytes + 1));
    lua_pop(state, 1);
  }
  charge(state, 500);
  if (const auto& print = Environment::of(state).options.print) print(shortened(line));
  return 0;
}

}  // namespace

void add_base_functions(lua_State* state) {
  add_functions(state, {
                           {"assert", stock<"_G.assert">},
                           {"error", stock_of_numbers<"_G.error", 2>},
                           {"getmetatable", base_getmetatable},
                           {"ipairs", base_ipairs},
                           {"next", ordered_next},
                           {"pairs", ordered_pairs},
                           {"pcall", base_pcall},
                           {"rawequal", base_rawequal},
                           {"rawget", base_rawget},
                           {"rawlen", base_rawlen},
                           {"rawset", base_rawset},
                           {"require", require_module},
                           {"select", stock_of_numbers<"_G.select", 1, 1>},
                           {"setmetatable", base_setmetatable},
                           {"tonumber", base_tonumber},
                           {"tostring", base_tostring},
                           {"type", stock<"_G.type">},
                           {"xpcall", base_xpcall},
                       });
  push_function(state, base_print);
  lua_setfield(state, -2, "print");
  lua_pushvalue(state, -1);
  lua_setfield(state, -2, "_G");
  lua_pushliteral(state, LUA_VERSION);
  lua_setfield(state, -2, "_VERSION");
}

}  // namespace troupe::lua

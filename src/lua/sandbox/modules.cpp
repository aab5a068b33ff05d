#include "lua/sandbox/modules.hpp"

#include "lua/sandbox/environment.hpp"
#include "lua/sandbox/errors.hpp"
#include "lua/stdlib/operators.hpp"

namespace troupe::lua {
namespace {

const char modules_key = 0;

/// Pushes the file as a function, with its globals and its hidden variables.
void push_chunk(lua_State* state, const Chunk& chunk) {
  const std::string& bytecode = chunk.bytecode;
  if (luaL_loadbufferx(state, bytecode.data(), bytecode.size(), chunk.file.c_str(), "b") !=
      LUA_OK) {
    lua_error(state);
  }
  for (int upvalue = 1; const char* name = lua_getupvalue(state, -1, upvalue); ++upvalue) {
    lua_pop(state, 1);
    if (Meter::share_variable(state, upvalue, name)) continue;
    if (const lua_CFunction function = hidden_function(name)) {
      lua_pushcfunction(state, function);
    } else {
      lua_pushglobaltable(state);
    }
    lua_setupvalue(state, -2, upvalue);
  }
  Meter::of(state).note_new_strings(state);
}

const Chunk& find_chunk(lua_State* state, std::string_view name) {
  const Environment& environment = Environment::of(state);
  const Library* library = environment.options.library;
  if (library == nullptr || !library->contains(name)) {
    luaL_error(state, "there is no script '%s'; scripts/lib/cards.lua is required as \"lib.cards\"",
               lua_tostring(state, 1));
  }
  if (environment.is_sealed) {
    luaL_error(state, "a handler cannot load '%s'; require it at the top of the file",
               lua_tostring(state, 1));
  }
  return library->find(name)->second;
}

}  // namespace

void push_modules(lua_State* state) {
  if (lua_rawgetp(state, LUA_REGISTRYINDEX, &modules_key) != LUA_TNIL) return;
  lua_pop(state, 1);
  lua_newtable(state);
  lua_pushvalue(state, -1);
  lua_rawsetp(state, LUA_REGISTRYINDEX, &modules_key);
}

int require_module(lua_State* state) {
  constexpr int name = 1;
  constexpr int modules = 2;
  const auto remember = [state] {
    lua_pushvalue(state, name);
    lua_pushvalue(state, -2);
    lua_rawset(state, modules);
  };
  luaL_checktype(state, name, LUA_TSTRING);
  charge(state, 10 + work_of_bytes(lua_rawlen(state, name)));
  lua_settop(state, name);
  push_modules(state);
  lua_pushvalue(state, name);
  // A light userdata stands for a file that has started to load and has not returned.
  const int type = lua_rawget(state, modules);
  if (type == LUA_TLIGHTUSERDATA) {
    return luaL_error(state, "'%s' is required in a cycle, or has failed to load",
                      lua_tostring(state, name));
  }
  if (type != LUA_TNIL) return 1;

  const Chunk& chunk = find_chunk(state, string_at(state, name));
  lua_pushlightuserdata(state, nullptr);
  remember();
  push_chunk(state, chunk);
  lua_pushvalue(state, name);
  lua_call(state, 1, 1);
  if (lua_isnil(state, -1)) lua_pushboolean(state, 1);
  remember();
  return 1;
}

}  // namespace troupe::lua

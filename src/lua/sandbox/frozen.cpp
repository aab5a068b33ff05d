#include "lua/sandbox/frozen.hpp"

#include <array>

#include "lua/sandbox.hpp"
#include "lua/sandbox/errors.hpp"
#include "lua/sandbox/meter.hpp"

namespace troupe::lua {
namespace {

// The addresses of these constants are keys in a proxy metatable.
const char contents_key = 0;
const char variable_name_key = 0;
const char script_metatable_key = 0;

// The registry has a map from contents that are in use as a metatable to their frozen table.
const char frozen_metatables_key = 0;

constexpr std::array inherited_metamethods = {
    "__add",   "__sub",   "__mul",      "__div",      "__mod",  "__pow",  "__unm",
    "__idiv",  "__band",  "__bor",      "__shl",      "__bxor", "__shr",  "__bnot",
    "__eq",    "__lt",    "__le",       "__len",      "__name", "__call", "__concat",
    "__close", "__pairs", "__tostring", "__metatable"};

int get_raw_field(lua_State* state, int index, const char* name) {
  lua_pushstring(state, name);
  return lua_rawget(state, index);
}

int refuse_write(lua_State* state) {
  check_writable(state, 1, 2);
  return 0;
}

/// The __index of a frozen table whose script gave it an __index function. It looks in the contents
/// first. Then it calls that function with the frozen table, so the script never gets the contents.
int index_through_function(lua_State* state) {
  lua_pushvalue(state, 2);
  if (lua_rawget(state, lua_upvalueindex(1)) != LUA_TNIL) return 1;
  lua_pushvalue(state, lua_upvalueindex(2));
  lua_pushvalue(state, 1);
  lua_pushvalue(state, 2);
  lua_call(state, 2, 1);
  return 1;
}

/// Makes the frozen table behave as the script's metatable says.
void inherit_metatable(lua_State* state, int metatable, int contents, int proxy) {
  lua_pushvalue(state, metatable);
  lua_rawsetp(state, proxy, &script_metatable_key);
  Sandbox::push_contents(state, metatable);
  const int fields = lua_gettop(state);
  for (const char* name : inherited_metamethods) {
    if (get_raw_field(state, fields, name) == LUA_TNIL) {
      lua_pop(state, 1);
    } else {
      lua_setfield(state, proxy, name);
    }
  }
  lua_createtable(state, 0, 1);
  if (get_raw_field(state, fields, "__index") == LUA_TFUNCTION) {
    lua_pushvalue(state, contents);
    lua_insert(state, -2);
    lua_pushcclosure(state, index_through_function, 2);
    lua_setfield(state, proxy, "__index");
  } else {
    lua_setfield(state, -2, "__index");
  }
  lua_setmetatable(state, contents);
}

/// Empties the table, and pushes a new table with its entries.
void move_contents(lua_State* state, int table) {
  int count = 0;
  for (lua_pushnil(state); lua_next(state, table) != 0; lua_pop(state, 1)) ++count;
  const int listed = static_cast<int>(std::min<lua_Unsigned>(lua_rawlen(state, table), count));
  lua_createtable(state, listed, count - listed);
  for (lua_pushnil(state); lua_next(state, table) != 0;) {
    lua_pushvalue(state, -2);
    lua_insert(state, -2);
    lua_rawset(state, -4);
    lua_pushvalue(state, -1);
    lua_pushnil(state);
    lua_rawset(state, table);
  }
}

void push_frozen_metatables(lua_State* state) {
  if (lua_rawgetp(state, LUA_REGISTRYINDEX, &frozen_metatables_key) != LUA_TNIL) return;
  lua_pop(state, 1);
  lua_newtable(state);
  lua_createtable(state, 0, 1);
  lua_pushliteral(state, "k");
  lua_setfield(state, -2, "__mode");
  lua_setmetatable(state, -2);
  lua_pushvalue(state, -1);
  lua_rawsetp(state, LUA_REGISTRYINDEX, &frozen_metatables_key);
}

}  // namespace

void freeze_one(lua_State* state, int index, std::string_view name) {
  const int top = lua_gettop(state);
  const int table = lua_absindex(state, index);
  const int contents = top + 1;
  const int proxy = top + 2;
  luaL_checkstack(state, 10, nullptr);
  move_contents(state, table);
  lua_createtable(state, 0, 4);
  lua_pushvalue(state, contents);
  lua_setfield(state, proxy, "__index");
  lua_pushvalue(state, contents);
  lua_rawsetp(state, proxy, &contents_key);
  lua_pushcfunction(state, refuse_write);
  lua_setfield(state, proxy, "__newindex");
  if (!name.empty()) {
    push_string(state, name);
    lua_rawsetp(state, proxy, &variable_name_key);
  }
  if (push_script_metatable(state, table)) inherit_metatable(state, proxy + 1, contents, proxy);
  lua_settop(state, proxy);
  lua_setmetatable(state, table);
  lua_settop(state, top);
}

bool push_frozen_contents(lua_State* state, int index) {
  if (lua_getmetatable(state, index) == 0) return false;
  if (lua_rawgetp(state, -1, &contents_key) == LUA_TNIL) {
    lua_pop(state, 2);
    return false;
  }
  lua_replace(state, -2);
  return true;
}

const raw::Table* frozen_contents_of(const raw::Table& table) {
  const raw::Table* contents = nullptr;
  if (table.metatable == nullptr) return contents;
  table.metatable->all_entries([&](const raw::Slot& key, const raw::Slot& value) {
    if (key.tag == raw::Tag::pointer && key.as.pointer == &contents_key) contents = value.as.table;
    return contents == nullptr;
  });
  return contents;
}

void check_writable(lua_State* state, int index, int key_index) {
  index = lua_absindex(state, index);
  if (!push_frozen_contents(state, index)) return;
  lua_getmetatable(state, index);
  if (lua_rawgetp(state, -1, &variable_name_key) == LUA_TNIL) {
    luaL_error(state, "this table is read-only; table.copy() makes a copy that you can change");
  }
  const char* name = lua_tostring(state, -1);
  const char* advice = "keep what changes in room.state or room.secret";
  if (key_index != 0 && lua_type(state, key_index) == LUA_TSTRING) {
    const char* key = lua_tostring(state, key_index);
    if (std::string_view(name) == "_G") {
      luaL_error(state, "a handler cannot assign the global '%s'; declare it local, or %s", key,
                 advice);
    }
    name = lua_pushfstring(state, "%s.%s", name, key);
  }
  luaL_error(state,
             "'%s' is read-only once the scripts have loaded; %s (table.copy() copies a table)",
             name, advice);
}

bool push_script_metatable(lua_State* state, int index) {
  const int top = lua_gettop(state);
  if (lua_getmetatable(state, index) == 0) return false;
  if (lua_rawgetp(state, top + 1, &contents_key) != LUA_TNIL) {
    if (lua_rawgetp(state, top + 1, &script_metatable_key) == LUA_TNIL) {
      lua_settop(state, top);
      return false;
    }
    lua_replace(state, top + 1);
  } else if (lua_rawgetp(state, LUA_REGISTRYINDEX, &frozen_metatables_key) != LUA_TNIL) {
    lua_pushvalue(state, top + 1);
    if (lua_rawget(state, -2) != LUA_TNIL) lua_replace(state, top + 1);
  }
  lua_settop(state, top + 1);
  return true;
}

void set_script_metatable(lua_State* state, int index) {
  index = lua_absindex(state, index);
  const int given = lua_gettop(state);
  if (lua_istable(state, given)) {
    if (push_frozen_contents(state, given)) {
      // Lua finds metamethods with raw access, so the real metatable must be the contents.
      push_frozen_metatables(state);
      lua_pushvalue(state, given + 1);
      lua_pushvalue(state, given);
      lua_rawset(state, -3);
      lua_pop(state, 1);
      lua_replace(state, given);
    } else {
      // This metatable can still change. If the script added __mode, it could see the collector
      // run.
      Meter::of(state).pause_collector(state);
    }
    check_metatable(state, given);
  }
  lua_setmetatable(state, index);
}

void check_metatable(lua_State* state, int index) {
  index = lua_absindex(state, index);
  for (const char* name : {"__gc", "__mode"}) {
    if (get_raw_field(state, index, name) != LUA_TNIL) {
      luaL_error(state, "a metatable cannot have %s, which would differ from node to node", name);
    }
    lua_pop(state, 1);
  }
}

bool Sandbox::is_frozen(lua_State* state, int index) {
  luaL_checkstack(state, 2, nullptr);
  if (!push_frozen_contents(state, index)) return false;
  lua_pop(state, 1);
  return true;
}

void Sandbox::push_contents(lua_State* state, int index) {
  luaL_checkstack(state, 2, nullptr);
  if (!push_frozen_contents(state, index)) lua_pushvalue(state, index);
}

}  // namespace troupe::lua

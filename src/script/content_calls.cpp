#include <fmt/format.h>

#include "lua/sandbox.hpp"
#include "script/arguments.hpp"
#include "script/calls.hpp"

namespace troupe::script {
namespace {

void push_rows(lua_State* state, const content::GameTable& table) {
  lua_newtable(state);
  for (lua_Integer place = 1; const content::GameTable::Row& row : table.rows) {
    row.key.is_nil() ? lua_pushinteger(state, place++) : lua::push_value(state, row.key.bytes);
    lua::push_value(state, row.fields.bytes);
    lua_rawset(state, -3);
  }
  lua::Sandbox::of(state).freeze(lua_gettop(state));
}

// Makes a table of the content when a script first reads it, so that the others cost no memory.
int read_table(lua_State* state) {
  const auto* content =
      static_cast<const content::Bundle*>(lua_touserdata(state, lua_upvalueindex(1)));
  const std::string name = text_at(state, 2, "a table's name");
  const auto table = content->tables.find(name);
  if (table == content->tables.end()) {
    throw lua::Error(fmt::format(
        "the content has no table '{}'; a game declares its own in scripts/tables.lua", name));
  }
  push_rows(state, table->second);
  lua_pushvalue(state, 2);
  lua_pushvalue(state, -2);
  lua_rawset(state, 1);
  return 1;
}

int refuse_change(lua_State* /*state*/) {
  throw lua::Error("content is read only");
}

}  // namespace

void add_content(lua_State* state, const content::Bundle& content) {
  lua_newuserdatauv(state, 0, 0);
  lua_newtable(state);
  lua_pushboolean(state, 0);
  lua_setfield(state, -2, "__metatable");
  add_methods(state, {{"__newindex", refuse_change}});

  lua_newtable(state);  // The tables that have been read.
  lua_newtable(state);
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): Lua has no constant pointers.
  lua_pushlightuserdata(state, const_cast<content::Bundle*>(&content));
  lua::push_function(state, read_table, 1);
  lua_setfield(state, -2, "__index");
  lua_setmetatable(state, -2);

  lua_setfield(state, -2, "__index");
  lua_setmetatable(state, -2);
  lua_setglobal(state, "content");
}

}  // namespace troupe::script

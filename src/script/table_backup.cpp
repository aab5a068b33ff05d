#include "script/table_backup.hpp"

#include <utility>

#include "lua/values.hpp"

namespace troupe::script {
namespace {

/// The places of a table's three values in the list, counted back from the last of them.
enum BackupField : std::uint8_t { key_field, holder_field, table_field };

lua_Integer place_in_list(lua_Integer table_number, BackupField field) {
  return 3 * table_number - field;
}

/// The outermost table is treated as the entry 1 of an imaginary table with this number.
constexpr lua_Integer root_holder = 0;

/// A table with a metatable is constant or cannot be saved, so it is never changed back.
bool is_plain_table(lua_State* state, int index) {
  if (!lua_istable(state, index)) return false;
  if (lua_getmetatable(state, index) == 0) return true;
  lua_pop(state, 1);
  return false;
}

void replace_contents(lua_State* state, int target, int source) {
  lua_pushnil(state);
  lua_setmetatable(state, target);
  for (lua_pushnil(state); lua_next(state, target) != 0; lua_pop(state, 1)) {
    lua_pushvalue(state, -2);
    lua_pushnil(state);
    lua_rawset(state, target);
  }
  for (lua_pushnil(state); lua_next(state, source) != 0; lua_pop(state, 1)) {
    lua_pushvalue(state, -2);
    lua_pushvalue(state, -2);
    lua_rawset(state, target);
  }
}

}  // namespace

TableBackup::TableBackup(lua_State* state, int index, Value contents)
    : contents_(std::move(contents)) {
  luaL_checkstack(state, LUA_MINSTACK, nullptr);
  index = lua_absindex(state, index);
  lua_newtable(state);
  const int list = lua_gettop(state);
  // Takes a key and its value from the top of the stack, and leaves the key there.
  const auto pop_entry = [&](lua_Integer holder) {
    if (!is_plain_table(state, -1)) return lua_pop(state, 1);
    lua_rawseti(state, list, place_in_list(++table_count_, table_field));
    lua_pushinteger(state, holder);
    lua_rawseti(state, list, place_in_list(table_count_, holder_field));
    lua_pushvalue(state, -1);
    lua_rawseti(state, list, place_in_list(table_count_, key_field));
  };

  lua_pushinteger(state, 1);
  lua_pushvalue(state, index);
  pop_entry(root_holder);
  // This loop ends, because lua::to_value() has found no cycle.
  for (lua_Integer number = 1; number <= table_count_; ++number) {
    lua_settop(state, list);
    lua_rawgeti(state, list, place_in_list(number, table_field));
    for (lua_pushnil(state); lua_next(state, list + 1) != 0;) pop_entry(number);
  }
  lua_settop(state, list);
  list_reference_ = luaL_ref(state, LUA_REGISTRYINDEX);
}

void TableBackup::restore_and_push(lua_State* state) const {
  lua_rawgeti(state, LUA_REGISTRYINDEX, list_reference_);
  const int list = lua_gettop(state);
  const auto push_field = [&](lua_Integer number, BackupField field) {
    lua_rawgeti(state, list, place_in_list(number, field));
  };

  // `copies` gets a new table with the old contents for each number.
  lua_newtable(state);
  const int copies = list + 1;
  lua_newtable(state);
  lua::push_value(state, contents_.bytes);
  lua_rawseti(state, -2, 1);
  lua_rawseti(state, copies, root_holder);

  // Each copy is taken out of its holder's copy, and the original table takes its place there.
  for (lua_Integer number = 1; number <= table_count_; ++number, lua_settop(state, copies)) {
    push_field(number, holder_field);
    lua_rawget(state, copies);
    const int holder = copies + 1;
    push_field(number, key_field);
    lua_rawget(state, holder);
    lua_rawseti(state, copies, number);
    push_field(number, key_field);
    push_field(number, table_field);
    lua_rawset(state, holder);
  }
  for (lua_Integer number = 1; number <= table_count_; ++number, lua_settop(state, copies)) {
    push_field(number, table_field);
    lua_rawgeti(state, copies, number);
    replace_contents(state, copies + 1, copies + 2);
  }

  lua_rawgeti(state, copies, root_holder);
  lua_rawgeti(state, -1, 1);
  lua_replace(state, list);
  lua_settop(state, list);
}

void TableBackup::release(lua_State* state) const {
  luaL_unref(state, LUA_REGISTRYINDEX, list_reference_);
}

}  // namespace troupe::script

#pragma once

#include <string_view>

#include "lua/api.hpp"
#include "lua/raw_table.hpp"

/// Read-only tables. A frozen table keeps its identity but is empty. Its contents move to a table
/// that scripts cannot reach, and a metatable of its own reads from there and refuses writes.
namespace troupe::lua {

/// Freezes one table, and not its values. `name` is the variable that errors name, or empty.
void freeze_one(lua_State* state, int index, std::string_view name);

/// If the table at `index` is frozen, pushes its contents and returns true.
bool push_frozen_contents(lua_State* state, int index);

/// The same without the stack. Null if the table is not frozen.
const raw::Table* frozen_contents_of(const raw::Table& table);

/// Raises an error if the table at `index` is frozen. `key_index` is the key to be written, or 0.
void check_writable(lua_State* state, int index, int key_index = 0);

/// Pushes the metatable that a script gave the value, and returns false if there is none.
bool push_script_metatable(lua_State* state, int index);

/// Pops a metatable, which may be frozen or nil, and gives it to the table at `index`.
void set_script_metatable(lua_State* state, int index);

/// Raises an error if the metatable at `index` would show the garbage collector to a script.
void check_metatable(lua_State* state, int index);

}  // namespace troupe::lua

#pragma once

#include <string_view>

#include "lua/api.hpp"
#include "lua/raw_table.hpp"

/// Read-only tables. Freezing a table moves its entries to a second table, its contents, which
/// scripts cannot reach. The original keeps its identity but is now empty. It gets a proxy
/// metatable that reads from the contents and refuses writes.
namespace troupe::lua {

/// Freezes one table, but not the tables within it. `name` is its name in errors, and may be empty.
void freeze_one(lua_State* state, int index, std::string_view name);

/// If the table at `index` is frozen, pushes its contents and returns true.
bool push_frozen_contents(lua_State* state, int index);

/// Returns the contents without using the stack, or null if the table is not frozen.
const raw::Table* frozen_contents_of(const raw::Table& table);

/// Raises an error if the table at `index` is frozen. `key_index` is the key to be written, or 0.
void check_writable(lua_State* state, int index, int key_index = 0);

/// Pushes the metatable that a script gave the value, which is never a proxy. Returns false if
/// there is none.
bool push_script_metatable(lua_State* state, int index);

/// Pops a metatable, which may be frozen or nil, and gives it to the table at `index`.
void set_script_metatable(lua_State* state, int index);

/// Raises an error if the metatable at `index` has __gc or __mode. With those, a script could see
/// when the garbage collector runs.
void check_metatable(lua_State* state, int index);

}  // namespace troupe::lua

#pragma once

#include "lua/api.hpp"

/// Lua's standard library, changed so that it is deterministic and its work is charged.
namespace troupe::lua {

/// Sets the globals and the metatable of strings.
void open_standard_library(lua_State* state);

// Each of these fills the table on the stack's top.
void add_base_functions(lua_State* state);

/// A function of Lua's own library, such as ("string", "rep"). The base library is "_G", and the
/// metatable of strings is "". Look it up once.
lua_CFunction stock_function(const char* library, const char* name);

}  // namespace troupe::lua

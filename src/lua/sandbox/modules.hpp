#pragma once

#include "lua/api.hpp"

namespace troupe::lua {

/// Implements `require`.
int require_module(lua_State* state);

/// Pushes the table of what each loaded file returned, by the file's name.
void push_modules(lua_State* state);

}  // namespace troupe::lua

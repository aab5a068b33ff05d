#pragma once

#include "lua/api.hpp"

namespace troupe::lua {

/// Computes `base ^ exponent`, with the same bits on every host, and charges for it.
lua_Number charged_power(lua_State* state, lua_Number base, lua_Number exponent);

}  // namespace troupe::lua

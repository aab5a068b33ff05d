#pragma once

#include "lua/api.hpp"

namespace troupe::lua {

/// `base ^ exponent`, with the same bits on every host.
lua_Number charged_power(lua_State* state, lua_Number base, lua_Number exponent);

}  // namespace troupe::lua

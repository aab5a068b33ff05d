#pragma once

#include <string_view>

#include "lua/api.hpp"

namespace troupe::lua {

/// The function that rewritten source calls by this name, or null.
lua_CFunction hidden_function(std::string_view name);

/// Returns length_of(), and charges for it.
lua_Integer charged_length(lua_State* state, int index);

}  // namespace troupe::lua

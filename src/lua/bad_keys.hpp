#pragma once

#include "lua/values.hpp"

namespace troupe::lua {

/// Removes each entry whose key a client could have chosen and `reader` cannot take, from the table
/// at `index` and all that it reaches. Those keys are booleans, fractions and tables. For a client
/// they are also integers past 2^53, text that is not UTF-8, and `"1"` beside `1`. Returns false if
/// there was none.
bool remove_bad_keys(lua_State* state, int index, Recipient reader);

}  // namespace troupe::lua

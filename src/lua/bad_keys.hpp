#pragma once

#include "lua/values.hpp"

namespace troupe::lua {

/// Removes the entries whose keys cannot be encoded for `recipient`, from the table at `index` and
/// from all tables within it. Returns whether it removed any.
///
/// A script may use a client's value as a key, and a client must not be able to make a room's state
/// unusable in that way. Booleans, fractions and tables are always bad keys. If the recipient is a
/// client, so are integers past 2^53, text that is not UTF-8, and `"1"` in a table that also has
/// `1`.
bool remove_bad_keys(lua_State* state, int index, Recipient recipient);

}  // namespace troupe::lua

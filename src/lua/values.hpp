#pragma once

#include <string_view>

#include "lua/api.hpp"
#include "troupe/value.hpp"

/// Converts between Lua values and MessagePack.
namespace troupe::lua {

/// Who will read an encoded value.
enum class Recipient : std::uint8_t {
  script,  ///< Any number is allowed, and integers and floats keep their types.
  /// NaN, infinity, integers past 2^53, and the keys 1 and "1" in one table are errors. Text that
  /// is not UTF-8 is repaired.
  client,
};

/// Encodes the value at `index`, including any frozen tables. Equal values give equal bytes. A
/// table whose keys are 1 to n becomes a list, and so does an empty one.
///
/// Throws BadValue for a function, a userdata, a table that has a script's metatable or contains
/// itself, or a key that is neither a string nor an integer. It also throws past `max_bytes` or
/// value::max_depth. The error gives the path of the bad value, starting from `name`.
Value to_value(lua_State* state, int index, std::string_view name, std::size_t max_bytes,
               Recipient recipient);

/// Decodes and pushes a value that came from to_value() or value::from_json(), or that has passed
/// value::check_untrusted(). Throws BadValue for malformed bytes.
void push_value(lua_State* state, ByteSpan value);

/// Does the same, but turns a float such as 3.0 into an integer, since JavaScript has only floats.
void push_client_value(lua_State* state, ByteSpan value);

}  // namespace troupe::lua

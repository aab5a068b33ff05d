#pragma once

#include <string_view>

#include "lua/api.hpp"
#include "troupe/value.hpp"

/// Lua values to and from MessagePack.
namespace troupe::lua {

/// Who is to read a value.
enum class Recipient : std::uint8_t {
  script,  ///< Integers and floats stay what they are, whatever their size.
  client,  ///< NaN, infinity, unsafe integers and 1 beside "1" are errors. Broken text is mended.
};

/// Copies the value at `index`, frozen tables too. Equal values give equal bytes. A table with the
/// keys 1 to n, or none, becomes a list. Throws BadValue for a function, a userdata, a table with a
/// script's metatable or one that contains itself, for a key that is no string or integer, and past
/// `max_bytes` or value::max_depth. The error names the path, which begins with `name`.
Value to_value(lua_State* state, int index, std::string_view name, std::size_t max_bytes,
               Recipient reader);

/// Pushes a value that to_value(), value::from_json() or value::check_untrusted() has passed.
/// Throws BadValue for other bytes.
void push_value(lua_State* state, ByteSpan value);

/// The same, but a whole number is a Lua integer however a client wrote it.
void push_client_value(lua_State* state, ByteSpan value);

}  // namespace troupe::lua

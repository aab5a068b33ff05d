#pragma once

#include <string>
#include <string_view>

#include "lua/api.hpp"
#include "lua/walk.hpp"

/// Builds the text of errors. It never shows an address, since that differs between processes.
namespace troupe::lua {

/// Cuts the text to max_print_bytes, at the boundary of a character.
std::string shortened(std::string_view text);

/// Returns "file:line: " for the innermost Lua function that is running, or else an empty string.
std::string script_position(lua_State* state);

/// Whether the message begins with "file:line:".
bool has_position(std::string_view message);

/// Puts script_position() before the message, unless the message has a position already.
std::string with_position(lua_State* state, std::string_view message);

/// A stack traceback, with one line for each of the innermost calls.
std::string traceback_of(lua_State* state);

/// A message for the value that a script gave to `error`. This may run the value's __tostring.
std::string describe_error(lua_State* state, int index);

inline void push_string(lua_State* state, std::string_view text) {
  lua_pushlstring(state, text.data(), text.size());
}

}  // namespace troupe::lua

#pragma once

#include <string>
#include <string_view>

#include "lua/api.hpp"
#include "lua/walk.hpp"

/// The text of errors. None of it shows an address.
namespace troupe::lua {

/// The text, cut between characters if it has more than max_print_bytes.
std::string shortened(std::string_view text);

/// "file:line: " for the innermost Lua function that is running, or nothing.
std::string script_position(lua_State* state);

/// Whether the message begins with "file:line:".
bool has_position(std::string_view message);

/// The message, with script_position() before it unless it has one.
std::string with_position(lua_State* state, std::string_view message);

/// One line for each of the innermost calls.
std::string traceback_of(lua_State* state);

/// Words for the value that a script gave to `error`. It may run the value's __tostring.
std::string describe_error(lua_State* state, int index);

inline void push_string(lua_State* state, std::string_view text) {
  lua_pushlstring(state, text.data(), text.size());
}

}  // namespace troupe::lua

#pragma once

#include <string>
#include <string_view>

namespace troupe::lua {

/// Throws Error, with Lua's own message, unless the source compiles.
void check_syntax(const std::string& file, std::string_view source);

/// Runs source that does nothing but return a function, and gives that function's bytecode. The
/// source's locals are the function's upvalues, which whoever loads it can set. Throws Error.
std::string dump_returned_function(const std::string& file, std::string_view source);

}  // namespace troupe::lua

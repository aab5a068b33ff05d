#pragma once

#include <string>
#include <string_view>

namespace troupe::lua {

/// Throws Error, with Lua's own message, unless the source compiles.
void check_syntax(const std::string& file, std::string_view source);

/// Runs source whose only action is to return a function, and returns the bytecode of that
/// function. The source's locals become the function's upvalues, which its loader can set. Throws
/// Error.
std::string dump_returned_function(const std::string& file, std::string_view source);

}  // namespace troupe::lua

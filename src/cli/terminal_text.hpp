#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

/// Makes text safe to print. Players choose their names and messages, and some characters in those
/// could move a terminal's cursor, or reverse the text that follows them.
namespace troupe::cli {

/// Writes control characters, line separators and Unicode's direction marks as escapes, like
/// \u202e. Line feeds and tabs stay. JSON text stays valid, and keeps its meaning.
std::string escape_for_terminal(std::string_view text);

/// The same, but line feeds and tabs are escaped too, so that the result is one line.
std::string escape_as_one_line(std::string_view text);

/// The JSON as text that is safe to print. It is one line unless `indent` is given. Bytes that are
/// not UTF-8 become U+FFFD.
std::string json_for_terminal(const nlohmann::ordered_json& json, int indent = -1);

}  // namespace troupe::cli

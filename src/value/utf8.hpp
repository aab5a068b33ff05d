#pragma once

#include <string>
#include <string_view>

namespace troupe::value {

bool is_utf8(std::string_view text);

/// Replaces each byte that is not part of a valid character with U+FFFD.
std::string repair_utf8(std::string_view text);

/// Throws BadValue unless the text is UTF-8.
void expect_utf8(std::string_view text);

}  // namespace troupe::value

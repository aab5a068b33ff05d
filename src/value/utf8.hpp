#pragma once

#include <string>
#include <string_view>

namespace troupe::value {

bool is_utf8(std::string_view text);

/// Puts U+FFFD in the place of each byte that is not part of a whole character.
std::string mend_utf8(std::string_view text);

/// Throws BadValue unless it is.
void expect_utf8(std::string_view text);

}  // namespace troupe::value

#pragma once

#include <string_view>

namespace troupe::value {

bool is_utf8(std::string_view text);

/// Throws BadValue unless it is.
void expect_utf8(std::string_view text);

}  // namespace troupe::value

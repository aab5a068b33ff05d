#pragma once

#include <string_view>

#include "troupe/effects.hpp"

namespace troupe::room {

/// Throws BadValue unless the name is plain text of 1 to limit::name_bytes bytes. `what` names it
/// in the error.
void check_name(std::string_view what, std::string_view name);

}  // namespace troupe::room

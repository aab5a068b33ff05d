#pragma once

#include "troupe/value.hpp"

namespace troupe::value {

/// Checks a value that came from outside the cluster, such as from a client. The bytes must be
/// empty, or hold exactly one value that is nested at most 16 deep. Its numbers must be finite, its
/// integers within max_safe_integer, its text UTF-8, and its keys strings that are not repeated.
/// Throws BadValue otherwise. No choice of bytes can make the check slow.
void check_untrusted(ByteSpan bytes);

}  // namespace troupe::value

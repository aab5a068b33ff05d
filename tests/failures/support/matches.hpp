#pragma once

#include "failures/support/all.hpp"

namespace troupe::harness {

/// Small scripted rooms: `hall` and `queue` open a `match`, `club` refuses players, `timer` is
/// idle, and `fast` ticks at 60 Hz.
inline constexpr const char* matches_content = TROUPE_SOURCE_DIR "/tests/fixtures/matches";

}  // namespace troupe::harness

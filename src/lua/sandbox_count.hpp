#pragma once

#include <atomic>
#include <cstddef>

namespace troupe::lua {

/// How many sandboxes exist in this process. Only a node's maintenance reads it, never a room's
/// rules.
inline std::atomic<std::size_t> open_sandboxes{0};

}  // namespace troupe::lua

#pragma once

#include <atomic>
#include <cstddef>

namespace troupe::lua {

/// How many sandboxes this process has. It is for a node's upkeep: rules never read it.
inline std::atomic<std::size_t> open_sandboxes{0};

}  // namespace troupe::lua

#pragma once

#include <cstddef>
#include <cstdint>

/// The limits on a script. docs/reference/script-language.md lists the same numbers.
namespace troupe::lua {

/// The work budget, which the owner resets for each tick. A unit is about one Lua instruction, or
/// 2.5 ns.
inline constexpr std::int64_t max_work = 20'000'000;

inline constexpr std::size_t max_memory_bytes = std::size_t{64} << 20;
inline constexpr std::size_t max_string_bytes = std::size_t{1} << 20;
inline constexpr std::size_t max_print_bytes = 2000;

/// Calls can always nest this deep. Somewhat deeper, they fail with "stack overflow".
inline constexpr int max_call_depth = 5000;

}  // namespace troupe::lua

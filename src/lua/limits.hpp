#pragma once

#include <cstddef>
#include <cstdint>

/// What a script may use. docs/reference/script-language.md lists the same figures.
namespace troupe::lua {

/// One allowance of work. A unit is about one Lua instruction, or 2.5 ns.
inline constexpr std::int64_t max_work = 20'000'000;

inline constexpr std::size_t max_memory_bytes = std::size_t{64} << 20;
inline constexpr std::size_t max_string_bytes = std::size_t{1} << 20;
inline constexpr std::size_t max_print_bytes = 2000;

/// Calls may always nest this deep. Soon after it they fail with "stack overflow".
inline constexpr int max_call_depth = 5000;

}  // namespace troupe::lua

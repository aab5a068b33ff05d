#pragma once

#include <array>
#include <cstddef>
#include <string_view>

/// The names through which rewritten source calls its sandbox. Scripts cannot use these names.
namespace troupe::lua::hidden {

inline constexpr std::string_view prefix = "__troupe_";

/// Lua code subtracts its work from `fuel`, which all files share. When that falls below 0, the
/// code calls `refuel`, which reports the work to the Meter.
inline constexpr std::string_view fuel = "__troupe_fuel";
inline constexpr std::string_view refuel = "__troupe_refuel";
inline constexpr std::string_view fuel_copy = "__troupe_left";  ///< A local copy, for speed.

/// Comparing a long string or using it as a key takes time in proportion to its length, so such
/// operands go through `charge_if_long`. Variables skip that call until `has_long_strings` becomes
/// true, which happens when the sandbox first allocates a long string.
inline constexpr std::string_view has_long_strings = "__troupe_long";
inline constexpr std::size_t long_string_bytes = 128;
inline constexpr std::string_view charge_if_long = "__troupe_charge";

/// These replace `..`, `#` and `^`. Their last argument has the names of the operands, separated by
/// commas, for error messages.
inline constexpr std::string_view concat = "__troupe_concat";
inline constexpr std::string_view length = "__troupe_length";
inline constexpr std::string_view power = "__troupe_power";

inline constexpr std::string_view values = "__troupe_values";  ///< Charges for a list like `...`.
inline constexpr std::string_view any_key = "__troupe_any";  ///< Replaces `next(t)` as a condition.
inline constexpr std::string_view each_key = "__troupe_each";  ///< Replaces `in next, t` in a loop.

/// A file begins by calling this for each variable that its functions only read entries from. See
/// SealedVariables::bypass_frozen_proxies().
inline constexpr std::string_view only_indexed = "__troupe_indexed";

inline constexpr std::array all = {fuel,        refuel, has_long_strings, charge_if_long, concat,
                                   length,      power,  values,           any_key,        each_key,
                                   only_indexed};

}  // namespace troupe::lua::hidden

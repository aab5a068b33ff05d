#pragma once

#include <cstdint>
#include <stdexcept>

#include "content/limits.hpp"
#include "troupe/core.hpp"
#include "troupe/grid.hpp"

/// Checks for reading a room's stored state. Each throws if the state is damaged, which ends that
/// one room before its rules rely on a wrong value.
namespace troupe::room::checked {

inline void require(bool holds) {
  if (!holds) throw std::runtime_error("a room's stored state is damaged");
}

template <class Number>
Number within(Number number, double min, double max) {
  require(static_cast<double>(number) >= min && static_cast<double>(number) <= max);
  return number;
}

/// A tick, a duration or an amount. It is not negative, and is so small that no sum of them
/// overflows.
inline std::int64_t size(std::int64_t number) {
  return within(number, 0, 1e15);
}

/// A number that is not negative, and no larger than content may state.
inline int count(int number) {
  return within(number, 0, content::limits::integer);
}

inline grid::Cell cell(int x, int y) {
  constexpr int max = content::limits::coordinate;
  return {within(x, -max, max), within(y, -max, max)};
}

inline grid::Direction direction(std::uint8_t number) {
  return grid::Direction{within(number, 0, 3)};
}

}  // namespace troupe::room::checked

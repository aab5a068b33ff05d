#pragma once

#include <cstdint>
#include <stdexcept>

#include "content/limits.hpp"
#include "troupe/core.hpp"
#include "troupe/grid.hpp"

/// For reading stored state. Damage must throw, which ends one room, before the rules rely on it.
namespace troupe::room::checked {

inline void require(bool holds) {
  if (!holds) throw std::runtime_error("a room's stored state is damaged");
}

template <class Number>
Number within(Number number, double least, double most) {
  require(static_cast<double>(number) >= least && static_cast<double>(number) <= most);
  return number;
}

/// A tick, a duration or an amount that is too small for any sum to overflow.
inline std::int64_t size(std::int64_t number) {
  return within(number, 0, 1e15);
}

inline int hp(int number) {
  return within(number, 0, content::limits::integer);
}

inline grid::Cell cell(int x, int y) {
  constexpr int far = content::limits::coordinate;
  return {within(x, -far, far), within(y, -far, far)};
}

inline grid::Direction direction(std::uint8_t number) {
  return grid::Direction{within(number, 0, 3)};
}

}  // namespace troupe::room::checked

#pragma once

#include <cstdint>

namespace troupe {

/// A room's own time. Tick 0 is the state at creation.
using Tick = std::int64_t;

/// A length of time as content states it: in ticks, or in time that each room rounds to its own.
struct Duration {
  Tick ticks = 0;
  std::int64_t microseconds = 0;

  static constexpr Duration of_ticks(Tick count) { return {.ticks = count}; }
  static constexpr Duration of_ms(std::int64_t ms) { return {.microseconds = ms * 1000}; }

  /// Rounds up to whole ticks.
  constexpr Tick in_ticks(int tick_ms) const {
    const std::int64_t tick_us = std::int64_t{tick_ms} * 1000;
    return ticks + (microseconds + tick_us - 1) / tick_us;
  }

  friend bool operator==(const Duration&, const Duration&) = default;
};

}  // namespace troupe

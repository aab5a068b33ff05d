#pragma once

#include <cmath>
#include <cstdint>

#include "troupe/core.hpp"

namespace troupe::world {

/// Says when a creature or a projectile may take its next step. Distances are whole trillionths of
/// a cell, so rounding errors never add up.
struct StepTimer {
  static constexpr std::int64_t one_cell = 1'000'000'000'000;

  Tick due = 0;
  std::int64_t remainder = 0;  ///< The distance beyond a whole cell that it will have by `due`.

  /// The distance covered in one tick at `percent` of a speed in cells per second. It rounds up,
  /// so that a speed such as 10/3 never arrives one tick late.
  static std::int64_t distance_per_tick(double speed, TickLength tick, int percent = 100) {
    const auto per_ms = static_cast<std::int64_t>(std::ceil(speed * 1e9 - 1e-3));
    const std::int64_t slowed = (per_ms * percent + 99) / 100;
    return tick.hz == 0 ? slowed * tick.ms : (slowed * 1000 + tick.hz - 1) / tick.hz;
  }

  bool is_due(Tick tick) const { return due <= tick; }

  /// Takes a step that is due, and schedules the next one. `per_tick` must be above 0.
  void step(Tick tick, std::int64_t per_tick) {
    if (due < tick) remainder = 0;  // After a pause, the next step starts from nothing.
    const std::int64_t missing = one_cell - remainder;
    const Tick wait = missing <= 0 ? 0 : (missing + per_tick - 1) / per_tick;
    due = tick + wait;
    remainder = wait * per_tick - missing;
  }
};

}  // namespace troupe::world

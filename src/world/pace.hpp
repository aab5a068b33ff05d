#pragma once

#include <cmath>
#include <cstdint>

#include "troupe/core.hpp"

namespace troupe::world {

/// When a mover may next step. It counts in whole trillionths of a cell, so it never drifts.
struct Pace {
  static constexpr std::int64_t cell = 1'000'000'000'000;

  Tick due = 0;
  std::int64_t remainder = 0;  ///< How far past a whole cell it has come by `due`.

  /// The way covered in a tick. It rounds up, so that 10/3 cells a second lose no tick.
  static std::int64_t stride(double speed, TickLength tick, int percent = 100) {
    const auto per_ms = static_cast<std::int64_t>(std::ceil(speed * 1e9 - 1e-3));
    const std::int64_t slowed = (per_ms * percent + 99) / 100;
    return tick.hz == 0 ? slowed * tick.ms : (slowed * 1000 + tick.hz - 1) / tick.hz;
  }

  bool is_due(Tick tick) const { return due <= tick; }

  /// Takes a step that is due. `stride` is above 0.
  void step(Tick tick, std::int64_t stride) {
    if (due < tick) remainder = 0;  // Standing still saves nothing up.
    const std::int64_t missing = cell - remainder;
    const Tick wait = missing <= 0 ? 0 : (missing + stride - 1) / stride;
    due = tick + wait;
    remainder = wait * stride - missing;
  }
};

}  // namespace troupe::world

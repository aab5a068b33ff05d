#pragma once

#include "troupe/core.hpp"

namespace troupe::combat {

/// How much a quantity gains in so many ticks, if it grows by `per_second`.
inline double gain_in(Tick ticks, TickLength length, double per_second) {
  return length.hz == 0 ? per_second * static_cast<double>(ticks * length.ms) / 1000
                        : per_second * static_cast<double>(ticks) / length.hz;
}

}  // namespace troupe::combat

#pragma once

#include "troupe/core.hpp"

namespace troupe::combat {

/// What something that grows by `per_second` gains in so many ticks.
inline double gain_in(Tick ticks, TickLength length, double per_second) {
  return length.hz == 0 ? per_second * static_cast<double>(ticks * length.ms) / 1000
                        : per_second * static_cast<double>(ticks) / length.hz;
}

}  // namespace troupe::combat

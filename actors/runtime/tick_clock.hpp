#pragma once

#include <chrono>

#include "troupe/core.hpp"

namespace troupe::actors {

/// The grid on which rooms tick, so that they share wake-ups. Ticks of 30 Hz, of 60 Hz and of any
/// multiple of 5 ms lie on it exactly. Any other tick is less than one slot late.
using Slots = std::chrono::duration<std::int64_t, std::ratio<1, 600>>;

/// Says when each of one room's ticks is due. All times are computed from the first tick, so
/// rounding errors never add up.
class TickClock {
 public:
  TickClock() = default;

  /// The tick `first` is due at `start`.
  TickClock(TickLength length, Tick first, Slots start)
      : first_(first),
        start_(start),
        slots_(length.hz != 0 ? Slots::period::den : Slots::period::den * length.ms),
        ticks_(length.hz != 0 ? length.hz : 1000) {}

  /// `tick` must not be before `first`.
  Slots time_of(Tick tick) const {
    return start_ + Slots(((tick - first_) * slots_ + ticks_ - 1) / ticks_);
  }

  /// The last tick that is due at `time`.
  Tick tick_at(Slots time) const {
    return time < start_ ? first_ - 1 : first_ + (time - start_).count() * ticks_ / slots_;
  }

 private:
  Tick first_ = 0;
  Slots start_{};

  // The length of a tick as a fraction: `ticks_` ticks take `slots_` slots.
  std::int64_t slots_ = 1;
  std::int64_t ticks_ = 1;
};

}  // namespace troupe::actors

#pragma once

#include <chrono>

namespace troupe::bots {

using Clock = std::chrono::steady_clock;
using Time = Clock::time_point;
using TimeSpan = Clock::duration;

inline TimeSpan from_seconds(double seconds) {
  return std::chrono::duration_cast<TimeSpan>(std::chrono::duration<double>(seconds));
}

inline double to_seconds(TimeSpan span) {
  return std::chrono::duration<double>(span).count();
}

}  // namespace troupe::bots

#pragma once

#include <chrono>

namespace troupe::bots {

using Clock = std::chrono::steady_clock;
using Time = Clock::time_point;
using Span = Clock::duration;

inline Span span_of(double seconds) {
  return std::chrono::duration_cast<Span>(std::chrono::duration<double>(seconds));
}

inline double seconds_of(Span span) {
  return std::chrono::duration<double>(span).count();
}

}  // namespace troupe::bots

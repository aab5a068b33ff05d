#pragma once

#include <chrono>

#include "troupe/client.hpp"

namespace troupe::bots {

inline TimeSpan from_seconds(double seconds) {
  return std::chrono::duration_cast<TimeSpan>(std::chrono::duration<double>(seconds));
}

inline double to_seconds(TimeSpan span) {
  return std::chrono::duration<double>(span).count();
}

}  // namespace troupe::bots

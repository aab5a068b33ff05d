#pragma once

#include <algorithm>
#include <chrono>

namespace troupe::net {

struct Rate {
  int per_second = 0;
  int burst = 0;
};

/// A token bucket. It stores only the time at which the bucket will be full again.
class RateLimit {
 public:
  using Clock = std::chrono::steady_clock;

  /// Takes `cost` tokens and returns true, or returns false if the bucket has too few.
  bool allow(Rate rate, Clock::time_point now, int cost = 1) {
    const auto interval = Clock::duration(std::chrono::seconds(1)) / rate.per_second;
    const auto full_at = std::max(full_at_, now) + interval * cost;
    if (full_at > now + interval * rate.burst) return false;
    full_at_ = full_at;
    return true;
  }

 private:
  Clock::time_point full_at_;
};

}  // namespace troupe::net

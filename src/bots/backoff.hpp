#pragma once

#include <algorithm>

#include "bots/clock.hpp"
#include "core/crypto.hpp"
#include "troupe/core.hpp"

namespace troupe::bots {

/// The pauses of a client that finds a server busy. They double from 0.5 s to 8 s, and each is cut
/// by up to half at random, so that those who were refused together do not return together.
class Backoff {
 public:
  TimeSpan next() {
    const TimeSpan pause = longest_;
    longest_ = std::min<TimeSpan>(2 * longest_, std::chrono::seconds(8));
    return pause - pause * secure_random_bytes(1)[0] / 512;
  }

 private:
  TimeSpan longest_ = std::chrono::milliseconds(500);
};

}  // namespace troupe::bots

#include "net/rate_limit.hpp"

#include <gtest/gtest.h>

namespace troupe::net {
namespace {

using namespace std::chrono_literals;

TEST(RateLimit, AllowsItsBurstAndThenItsRateAndSavesUpNoMore) {
  RateLimit limit;
  const auto allowed_at = [&](std::chrono::milliseconds time, int cost = 1) {
    int count = 0;
    while (limit.allow({10, 30}, RateLimit::Clock::time_point(time), cost)) ++count;
    return count;
  };
  EXPECT_EQ(allowed_at(0s), 30);
  EXPECT_EQ(allowed_at(500ms), 5);
  EXPECT_EQ(allowed_at(1h), 30);
  EXPECT_EQ(allowed_at(2h, 10), 3);
}

}  // namespace
}  // namespace troupe::net

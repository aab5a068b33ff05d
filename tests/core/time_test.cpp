#include "troupe/core.hpp"

#include <gtest/gtest.h>

namespace troupe {
namespace {

TEST(Duration, RoundsUpToWholeTicks) {
  EXPECT_EQ(Duration{}.in_ticks(50), 0);
  EXPECT_EQ(Duration::of_ms(500).in_ticks(50), 10);
  EXPECT_EQ(Duration::of_ms(501).in_ticks(50), 11);
  EXPECT_EQ(Duration::of_ticks(3).in_ticks(200), 3);
}

TEST(RepeatTimer, KeepsItsRateWhateverTheTick) {
  for (const int tick_ms : {10, 30, 50, 200, 1000}) {
    for (const int interval_ms : {1, 70, 200, 250, 333, 1999}) {
      RepeatTimer cadence;
      int repeats = 0;
      for (Tick elapsed = 0; elapsed < 300; ++elapsed) {
        if (cadence.is_due(1 + elapsed)) {
          repeats += cadence.advance(1 + elapsed, Duration::of_ms(interval_ms), tick_ms);
        }
        ASSERT_EQ(repeats, 1 + elapsed * tick_ms / interval_ms) << tick_ms << ' ' << interval_ms;
      }
    }
  }
}

TEST(RepeatTimer, DoesNotMakeUpForAPause) {
  RepeatTimer cadence;
  cadence.advance(1, Duration::of_ms(250), 200);
  EXPECT_EQ(cadence.due, 3);
  EXPECT_EQ(cadence.advance(9, Duration::of_ms(250), 200), 1);
  EXPECT_EQ(cadence.due, 11);
}

TEST(RepeatTimer, RepeatsEachTickByDefaultAndAtMostOnceAMillisecond) {
  RepeatTimer plain;
  RepeatTimer hurried;
  for (Tick tick = 1; tick <= 3; ++tick) {
    EXPECT_EQ(plain.advance(tick, {}, 200), 1);
    EXPECT_EQ(hurried.advance(tick, {.microseconds = 1}, 200), tick == 1 ? 1 : 200);
  }
}

}  // namespace
}  // namespace troupe

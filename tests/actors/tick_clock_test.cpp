#include "actors/runtime/tick_clock.hpp"

#include <gtest/gtest.h>

namespace troupe::actors {
namespace {

using namespace std::chrono_literals;

TEST(TickClock, EveryRateIsExactAfterADayAndNoTickIsASlotLate) {
  for (int hz = 1; hz <= 60; ++hz) {
    const TickClock clock(TickLength::of_hz(hz), 5, Slots(7));
    EXPECT_EQ(clock.time_of(5 + hz * 86'400) - Slots(7), 24h) << hz;
    for (Tick ticks = 0; ticks < 200; ++ticks) {
      const Slots time = clock.time_of(5 + ticks);
      const auto late_times_hz = (time - Slots(7)) * hz - std::chrono::seconds(ticks);
      ASSERT_GE(late_times_hz, Slots(0));
      ASSERT_LT(late_times_hz, Slots(hz));
      ASSERT_EQ(clock.tick_at(time), 5 + ticks);
      ASSERT_EQ(clock.tick_at(time - Slots(1)), 4 + ticks);
    }
  }
}

TEST(TickClock, TheCommonRatesHaveNoJitter) {
  for (const TickLength length : {TickLength::of_hz(30), TickLength::of_hz(60), TickLength(25)}) {
    const TickClock clock(length, 0, Slots(0));
    for (Tick tick = 0; tick < 100; ++tick) {
      ASSERT_EQ(clock.time_of(tick + 1) - clock.time_of(tick), clock.time_of(1));
    }
  }
}

}  // namespace
}  // namespace troupe::actors

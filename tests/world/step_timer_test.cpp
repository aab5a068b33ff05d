#include "world/step_timer.hpp"

#include <gtest/gtest.h>

namespace troupe::world {
namespace {

// The steps after one at tick 0, up to and including `ticks`.
std::int64_t steps_in(Tick ticks, double speed, int tick_ms) {
  StepTimer step_timer;
  std::int64_t steps = -1;
  for (Tick tick = 0; tick <= ticks; ++tick) {
    for (; step_timer.is_due(tick); ++steps)
      step_timer.step(tick, StepTimer::distance_per_tick(speed, tick_ms));
  }
  return steps;
}

TEST(StepTimer, KeepsItsRemainderWithoutDrift) {
  EXPECT_EQ(steps_in(200, 7, 50), 70);
  EXPECT_EQ(steps_in(199, 7, 50), 69);
  EXPECT_EQ(steps_in(1'000'000, 1.1, 50), 55'000);
  EXPECT_EQ(steps_in(999'999, 1.1, 50), 54'999);
  EXPECT_EQ(steps_in(600, 10.0 / 3, 50), 100);
}

TEST(StepTimer, TakesSeveralStepsInATick) {
  EXPECT_EQ(steps_in(20, 45, 50), 45);
  EXPECT_EQ(steps_in(2, 1000, 60'000), 120'000);
}

}  // namespace
}  // namespace troupe::world

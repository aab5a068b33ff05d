#include "core/time.hpp"

#include <gtest/gtest.h>

namespace troupe {
namespace {

TEST(Duration, RoundsUpToWholeTicks) {
  EXPECT_EQ(Duration{}.in_ticks(50), 0);
  EXPECT_EQ(Duration::of_ms(500).in_ticks(50), 10);
  EXPECT_EQ(Duration::of_ms(501).in_ticks(50), 11);
  EXPECT_EQ(Duration::of_ticks(3).in_ticks(200), 3);
}

}  // namespace
}  // namespace troupe

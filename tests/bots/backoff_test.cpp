#include "bots/backoff.hpp"

#include <gtest/gtest.h>

namespace troupe::bots {
namespace {

TEST(Backoff, DoublesUpToItsLongestPause) {
  Backoff backoff;
  for (const double longest : {0.5, 1.0, 2.0, 4.0, 8.0, 8.0}) {
    const double pause = to_seconds(backoff.next());
    EXPECT_GT(pause, longest / 2);
    EXPECT_LE(pause, longest);
  }
}

}  // namespace
}  // namespace troupe::bots

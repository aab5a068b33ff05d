#include "actors/runtime/heap_trimming.hpp"

#include <gtest/gtest.h>

namespace troupe::actors {
namespace {

/// Passes one count each second. The result has a `T` for each count that causes a trim.
std::string trims_for(std::size_t HeapTrimming::Counts::* what,
                      const std::vector<std::size_t>& series) {
  HeapTrimming trimming;
  auto now = HeapTrimming::Clock::now();
  std::string trims;
  for (const std::size_t count : series) {
    HeapTrimming::Counts counts;
    counts.*what = count;
    trims += trimming.is_due(counts, now += std::chrono::seconds(1)) ? 'T' : '.';
  }
  return trims;
}

TEST(HeapTrimming, FollowsEachLargeWaveOfLoginsOnce) {
  const auto players = &HeapTrimming::Counts::players;
  EXPECT_EQ(trims_for(players, {0, 400, 1000, 1005, 1005, 1100, 1100}), "...T...");
  EXPECT_EQ(trims_for(players, {0, 200, 200, 200}), "....");
  EXPECT_EQ(trims_for(players, {8000, 8000, 9000, 9000, 3000, 9000, 9000}), ".T....T");
}

TEST(HeapTrimming, FollowsTheLossOfMostOfManyThings) {
  using Counts = HeapTrimming::Counts;
  for (const auto what : {&Counts::actors, &Counts::sandboxes, &Counts::tls_sessions}) {
    EXPECT_EQ(trims_for(what, {200, 0, 2000, 1000, 400, 400, 0}), "....T.T");
  }
}

}  // namespace
}  // namespace troupe::actors

#include <gtest/gtest.h>

#include <cstdlib>

#include "travel/cluster.hpp"

namespace troupe::simulation {
namespace {

std::uint64_t setting(const char* name, std::uint64_t otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stoull(text) : otherwise;
}

/// What the runs must come across, or they prove less than they seem to.
std::vector<std::string> expected_coverage() {
  std::vector<std::string> names{"kill",
                                 "cut from the database",
                                 "takeover",
                                 "rewind",
                                 "lost arrival",
                                 "expired reservation",
                                 "arrival after the seat was given up",
                                 "input sent again",
                                 "input that waited for its arrival",
                                 "join that combat delayed",
                                 "join that met a lock",
                                 "settlement",
                                 "left: asked",
                                 "left: portal",
                                 "left: roomClosed",
                                 "left: timedOut",
                                 "left: summoned",
                                 "left: roomFull",
                                 "summons from a room",
                                 "summons from no room",
                                 "summoned arrival",
                                 "refusal by the rules: asked",
                                 "refusal by the rules: roomFull",
                                 "refusal: roomFull",
                                 "refusal: seatLost",
                                 "goodbye: nodeLost",
                                 "goodbye: replaced",
                                 "goodbye: roomUnreachable"};
  for (int state = 0; state <= static_cast<int>(actors::Travel::State::closed); ++state) {
    names.push_back(fmt::format("state {}", state));
  }
  for (int phase = 0; phase <= static_cast<int>(actors::Travel::Phase::arriving); ++phase) {
    names.push_back(fmt::format("phase {}", phase));
  }
  return names;
}

// TROUPE_SEEDS sets how many seeds are run. TROUPE_SEED runs only that one, and prints its story.
TEST(SimulatedTravel, KeepsItsPromisesThroughLostLateAndRepeatedMessagesAndCrashes) {
  const std::uint64_t only = setting("TROUPE_SEED", 0);
  const std::uint64_t seeds =
      setting("TROUPE_SEEDS", setting("TROUPE_FULL", 0) != 0 ? 50'000 : 2000);
  Coverage coverage;
  for (std::uint64_t seed = only != 0 ? only : 1; seed <= (only != 0 ? only : seeds); ++seed) {
    try {
      Cluster(seed, coverage, only != 0).run();
    } catch (const std::exception& error) {
      FAIL() << error.what() << "\nTo see it again, set TROUPE_SEED=" << seed;
    }
  }
  if (only != 0) return;
  for (const auto& [what, times] : coverage) fmt::print("{:9} {}\n", times, what);
  for (const std::string& what : expected_coverage()) EXPECT_GT(coverage[what], 0) << what;
}

}  // namespace
}  // namespace troupe::simulation

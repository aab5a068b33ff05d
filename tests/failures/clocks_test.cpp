#include "failures/support/all.hpp"

#include "failures/support/wall_clock.hpp"

namespace troupe::harness {
namespace {

struct ClockStep {
  const char* name;
  Store store;
  bool is_of_the_database;  ///< Or else of every node's host.
  std::chrono::seconds by;
};

using ClockSteps = testing::TestWithParam<ClockStep>;
INSTANTIATE_TEST_SUITE_P(, ClockSteps,
                         testing::Values(ClockStep{"DatabaseAhead", Store::postgresql, true, 10s},
                                         ClockStep{"DatabaseBack", Store::postgresql, true, -1h},
                                         ClockStep{"HostsAhead", Store::postgresql, false, 10s},
                                         ClockStep{"HostsBack", Store::postgresql, false, -1h},
                                         ClockStep{"SQLiteAhead", Store::sqlite, false, 10s},
                                         ClockStep{"SQLiteBack", Store::sqlite, false, -1h}),
                         [](const auto& test) { return test.param.name; });

/// By how much the clock that dates the ledger differs from the test's own.
TimeSpan offset_of_ledger_clock(Testbed& bed, Player& player) {
  strike_dummy(player);
  player.inbox().next(Message::REWARD);
  const std::chrono::milliseconds paid_at(bed.number("SELECT max(paid_at) FROM ledger"));
  return paid_at - std::chrono::system_clock::now().time_since_epoch();
}

TEST_P(ClockSteps, KillNoHealthyNodeAndHideNoDeadOne) {
  if (!WallClock::is_available) GTEST_SKIP() << "libfaketime does not work under a sanitizer";
  const ClockStep& step = GetParam();
  WallClock clock;
  Testbed bed({.nodes = 0, .store = step.store});
  if (step.is_of_the_database) bed.postgres().restart({.launcher = clock.launcher()});
  for (int i = 0; i < 3; ++i)
    bed.add_node({}, step.is_of_the_database ? Words() : clock.launcher());
  bed.wait_until_linked();
  Player ann(bed.node(0).gateway(), "ann");
  const auto yard = ann.join("yard").getRoom().getId();
  bed.move(yard, bed.node(1));
  use(ann, skill::cut);
  const auto epoch = bed.epoch_of(yard);

  // A node judges no other during its own first lease.
  wait_for_ticks(ann, 60);
  clock.step(step.by);
  // The time that the step takes to be seen, and then a lease.
  wait_for_ticks(ann, 110);
  EXPECT_EQ(bed.count("nodes WHERE state = 'dead'"), 0);
  EXPECT_EQ(bed.epoch_of(yard), epoch);
  const bool moves_ledger_clock = step.is_of_the_database || bed.is_on_sqlite();
  EXPECT_NEAR(bots::to_seconds(offset_of_ledger_clock(bed, ann)),
              moves_ledger_clock ? step.by.count() : 0, 3);

  // Unlike a kill, a pause leaves no evidence but the lease.
  const auto start = Clock::now();
  bed.pause_outside_a_write(bed.node(1));
  clock.step(step.by);
  wait_for_epoch(ann, epoch + 1);
  EXPECT_LT(Clock::now() - start, 8s);
  EXPECT_EQ(bed.count("nodes WHERE state = 'dead'"), 1);
  EXPECT_EQ(ann.disconnects(), 0);
  Player(bed.node(2).gateway(), "bob").join(yard);
}

}  // namespace
}  // namespace troupe::harness

#include "failures/support/all.hpp"

#include "failures/support/outage.hpp"

namespace troupe::harness {
namespace {

using Leases = OnEachStore;
TROUPE_ON_EACH_STORE(Leases);

using TimedLeases = OnEachStore;
TROUPE_ON_EACH_STORE(TimedLeases);

TEST_P(TimedLeases, AShortOneEndsSooner) {
  Testbed bed({.store = GetParam(), .options = {"--lease-seconds", "2"}});
  bed.pause_outside_a_write(bed.node(1));
  const auto start = Clock::now();
  bed.wait_until_marked_dead(bed.node(1));
  EXPECT_GT(Clock::now() - start, 1500ms);
  EXPECT_LT(Clock::now() - start, 2700ms);
  bed.node(0).process().wait_until_logged("marking node n1 dead");
}

TEST_P(Leases, ALongOneOutlastsAPauseButNotAKill) {
  Testbed bed({.store = GetParam(), .options = {"--lease-seconds", "30"}});
  Player ann(bed.node(0).gateway(), "ann");
  const auto yard = ann.join("yard").getRoom().getId();
  bed.move(yard, bed.node(1));
  use(ann, skill::prick);
  const auto epoch = bed.epoch_of(yard);

  // Longer than the default lease, and than the timeouts that follow from that one.
  bed.pause_outside_a_write(bed.node(1));
  pass_time(sized(6s, 20s));
  bed.node(1).process().resume();
  use(ann, skill::prick);
  EXPECT_EQ(bed.epoch_of(yard), epoch);
  EXPECT_EQ(bed.count("nodes WHERE state = 'dead'"), 0);

  const auto start = Clock::now();
  bed.node(1).process().kill();
  wait_for_epoch(ann, epoch + 1);
  EXPECT_LT(Clock::now() - start, 5s);
  EXPECT_EQ(ann.disconnects(), 0);
}

TEST(LeaseSetting, OfZeroIsAWrongCall) {
  const TempFolder data;
  const Finished result = run_troupe({"serve", "--data", data.path(), "--lease-seconds", "0"});
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_THAT(result.err, HasSubstr("lease-seconds"));
}

using TimedOutage = OnEachStore;
TROUPE_ON_EACH_STORE(TimedOutage);

TEST_P(TimedOutage, ThatOutlastsTheLeaseStopsNoRoom) {
  Testbed bed({.store = GetParam()});
  Player ann(bed.node(0).gateway(), "ann");
  const auto yard = ann.join("yard").getRoom().getId();
  bed.move(yard, bed.node(1));
  use(ann, skill::cut);

  TimeSpan longest_gap{};
  const Repeat sampler(1ms, [&, tick = ann.tick(), seen_at = Clock::now()]() mutable {
    longest_gap = std::max(longest_gap, Clock::now() - seen_at);
    if (std::exchange(tick, ann.tick()) != ann.tick()) seen_at = Clock::now();
  });
  DatabaseOutage outage(bed);
  wait_for_ticks(ann, sized(100, 300));
  outage.end();
  wait_for("the nodes", [&] { return std::ranges::all_of(bed.nodes(), is_ready); });
  wait_for_ticks(ann, 70);

  fmt::print("the longest gap between two ticks was {} ms\n", ms_of(longest_gap));
  EXPECT_LT(longest_gap, 500ms);
  EXPECT_EQ(bed.count("nodes WHERE state = 'dead'"), 0);
  EXPECT_EQ(ann.disconnects(), 0);
}

}  // namespace
}  // namespace troupe::harness

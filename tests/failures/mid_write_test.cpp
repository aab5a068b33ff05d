#include "failures/support/all.hpp"

namespace troupe::harness {
namespace {

/// The owner of ann's room goes silent while it stores her reward. PostgreSQL has all of that
/// transaction but its commit, holds its locks, and never hears that the node is gone.
struct SilenceInMidWrite : testing::Test {
  SilenceInMidWrite() {
    bed.move(yard, owner);
    use(ann, skill::prick);
    epoch = bed.epoch_of(yard);
    bed.relay_of(owner).stall_before_commit("gold");
    strike_dummy(ann);
    wait_for("a backend with half a pipeline", [&] {
      return !bed.relay_of(owner).is_waiting_for_commit() &&
             bed.count(R"(pg_stat_activity WHERE backend_xid IS NOT NULL AND state = 'active'
                                             AND wait_event = 'ClientRead')") > 0;
    });
  }

  void expect_a_takeover() {
    const auto start = Clock::now();
    Player bob(bed.node(0).gateway(), "bob");
    wait_for_epoch(ann, epoch + 1);
    fmt::print("the room was back after {} ms\n", ms_of(Clock::now() - start));
    EXPECT_LT(Clock::now() - start, 8s);
    bob.join(yard);

    // Her gateway sends the strike again, and this time it is stored.
    ann.inbox().next(Message::REWARD);
    EXPECT_EQ(ann.self().hp, full_hp - 1);
    EXPECT_EQ(ann.disconnects(), 0);
    EXPECT_EQ(bed.count("nodes WHERE state = 'dead' AND name <> 'n1'"), 0);
  }

  /// The commit that was held back arrives now, and must find nothing to commit.
  void expect_one_reward_after_healing() {
    bed.relay_of(owner).heal();
    if (!owner.process().running()) owner.start();
    wait_for("a new generation", [&] { return bed.generation_of(owner) == 2; });
    bed.wait_until_linked();
    EXPECT_EQ(bed.balance("ann", "gold"), gold_of_a_dummy);
    EXPECT_EQ(gold_announced(ann), gold_of_a_dummy);
    EXPECT_THAT(audit(bed), IsEmpty());
  }

  Testbed bed{
      {.nodes = 3, .store = Store::postgresql, .round_trip = std::max(default_round_trip(), 1us)}};
  Node& owner = bed.node(1);
  Player ann{bed.node(0).gateway(), "ann"};
  std::uint64_t yard = ann.join("yard").getRoom().getId();
  std::int64_t epoch = 0;
};

TEST_F(SilenceInMidWrite, AHostThatVanishesIsTakenOver) {
  owner.process().kill();
  expect_a_takeover();
  expect_one_reward_after_healing();
}

TEST_F(SilenceInMidWrite, AHostThatIsPausedIsTakenOver) {
  owner.process().pause();
  expect_a_takeover();
  owner.process().resume();
  expect_one_reward_after_healing();
}

TEST_F(SilenceInMidWrite, AHostThatRunsOnIsTakenOver) {
  expect_a_takeover();
  expect_one_reward_after_healing();
}

TEST(SilenceInMidWriteOfTheOnlyNode, DoesNotKeepItsSuccessorFromStarting) {
  Testbed bed(
      {.nodes = 1, .store = Store::postgresql, .round_trip = std::max(default_round_trip(), 1us)});
  Relay& relay = bed.relay_of(bed.node(0));
  std::optional<Player> ann(std::in_place, bed.node(0).gateway(), "ann");
  const auto yard = ann->join("yard").getRoom().getId();
  relay.stall_before_commit("gold");
  strike_dummy(*ann);
  wait_for("the write", [&] { return !relay.is_waiting_for_commit(); });
  bed.node(0).process().kill();
  ann.reset();

  const Node& successor = bed.add_node();
  EXPECT_EQ(bed.owner_of(yard).name(), successor.name());
  ann.emplace(successor.gateway(), "ann").wait_until_in_room();
  EXPECT_EQ(ann->client().room(), yard);
  EXPECT_EQ(bed.count("ledger"), 0);
}

}  // namespace
}  // namespace troupe::harness

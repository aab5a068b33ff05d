#include "failures/support/moves.hpp"
#include "failures/support/all.hpp"

namespace troupe::harness {
namespace {

using TimedMoves = OnEachStore;
TROUPE_ON_EACH_STORE(TimedMoves);

TEST_P(TimedMoves, ABusyRoomGoesBackAndForthWithShortPausesAndNoLoss) {
  Testbed bed(
      {.store = GetParam(), .options = {"--history-seconds", "600"}, .content = sample_content});
  Crowd crowd(bed, "rooms", 49);
  Player ann(bed.node(0).gateway(), "ann");
  const auto room = ann.join(bed.number("SELECT id FROM rooms")).getRoom().getId();
  const int moves = sized(10, 100);
  expect_short_pauses_in_moves(bed, ann, room, moves);
  EXPECT_THAT(crowd.stop(Loss::nothing), IsEmpty());
  EXPECT_EQ(crowd.report().at("disconnects"), 0);
  EXPECT_GE(states_reproduced(bed.replay(room)), moves);
  EXPECT_THAT(audit(bed), IsEmpty());
}

using Moves = OnEachStore;
TROUPE_ON_EACH_STORE(Moves);

TEST_P(Moves, TakeEachInputOnceAndPayEachKillOnce) {
  Testbed bed({.nodes = 3, .store = GetParam()});
  Player ann(bed.node(0).gateway(), "ann");
  Player bob(bed.node(1).gateway(), "bob");
  const auto yard = ann.join("yard").getRoom().getId();
  bob.join("yard");
  int pricks = 0;
  int kills = 0;
  {
    const Repeat pricking(20ms, [&] { pricks += ann.cast(skill::prick, ann.id()) != 0 ? 1 : 0; });
    for (int i = 1; i <= 9; ++i) {
      const std::uint32_t strike = strike_dummy(bob);
      bed.move(yard, bed.node(i % 3));
      kills += bob.refusal_of(strike).empty() ? 1 : 0;
    }
  }
  ann.wait_until_acknowledged();
  EXPECT_EQ(ann.self().hp, full_hp - pricks);
  EXPECT_EQ(kills, 9);
  EXPECT_TRUE(eventually([&] { return gold_announced(bob) == kills * gold_of_a_dummy; }))
      << gold_announced(bob);
  EXPECT_EQ(bed.balance("bob", "gold"), kills * gold_of_a_dummy);
  EXPECT_EQ(ann.disconnects() + bob.disconnects(), 0);
}

TEST_P(Moves, ADrainedNodeHandsOverRoomsAndClientsAndTakesNoneUntilUndrained) {
  Testbed bed({.store = GetParam()});
  Crowd crowd(bed, "parties", 40);
  bed.admin_json({"drain", "n0"});
  EXPECT_EQ(bed.status()[0].at("rooms"), 0);
  EXPECT_EQ(bed.admin({"drain", "n1"}).exit_code, 1);

  Player ann(bed.node(0).gateway(), "ann");
  EXPECT_EQ(room::as_string(ann.welcome().getNode()), "n1");
  const auto yard = ann.join("yard").getRoom().getId();
  EXPECT_EQ(bed.owner_of(yard).name(), "n1");
  EXPECT_EQ(bed.admin({"move", "yard", "n0"}).exit_code, 1);

  bed.admin_json({"undrain", "n0"});
  bed.move(yard, bed.node(0));
  EXPECT_EQ(room::as_string(Player(bed.node(0).gateway(), "bob").welcome().getNode()), "n0");
  EXPECT_THAT(crowd.stop(Loss::nothing), IsEmpty());
  EXPECT_EQ(crowd.report().at("resumes"), 20);
  EXPECT_THAT(audit(bed) + audit_kills(bed), IsEmpty());
}

TEST(Rebalancing, ANewNodeTakesAShareOfTheRoomsAndNoneGoesBack) {
  Testbed bed({.nodes = 1, .rebalances = true});
  Crowd crowd(bed, "parties", 80);
  bed.add_node();
  wait_for("a share", [&] { return bed.count("rooms WHERE epoch > 1") >= 2; }, 40s);

  // The balancer decides every 5 s, and lets a room that has moved rest for a minute.
  pass_time(sized(12s, 150s));
  EXPECT_EQ(bed.count("rooms WHERE epoch > 2"), 0);
  for (const Json& node : bed.status()) EXPECT_GE(node.at("rooms"), 2);
  EXPECT_THAT(crowd.stop(Loss::nothing), IsEmpty());
}

}  // namespace
}  // namespace troupe::harness

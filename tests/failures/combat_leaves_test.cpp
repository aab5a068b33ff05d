#include "failures/support/instances.hpp"

namespace troupe::harness {
namespace {

using CombatLeaves = OnEachStore;
TROUPE_ON_EACH_STORE(CombatLeaves);

// A room that changes nodes counts ticks, which can run a little ahead of the test's clock.
constexpr TimeSpan nearly_ten_seconds = 9500ms;

TEST_P(CombatLeaves, AJoinElsewhereKeepsItsSeatThroughAMoveAndATakeover) {
  Instances cluster(GetParam());
  Testbed& bed = cluster.bed;
  Player ann(bed.node(0).gateway(), "ann");
  const auto brawl = ann.join("brawl").getRoom().getId();
  const auto asked_at = Clock::now();
  const auto request = ann.client().join("plaza");
  wait_for("the delay", [&] { return bed.count("accounts WHERE has_long_reservation = 1") == 1; });
  const auto reserved = bed.number("SELECT next_room FROM accounts");

  bed.move(brawl, bed.other_than(bed.owner_of(brawl)));
  bed.move(brawl, bed.node(1));
  const auto epoch = bed.epoch_of(brawl);
  bed.node(1).process().kill();
  wait_for_epoch(ann, epoch + 1);
  use(ann, skill::prick);

  EXPECT_EQ(ann.outcome_of(request), "joined");
  EXPECT_GE(Clock::now() - asked_at, nearly_ten_seconds);
  ann.wait_until_in_room();
  EXPECT_EQ(ann.client().room(), reserved);
  EXPECT_EQ(ann.self().hp, full_hp - 1);
  EXPECT_THAT(audit(bed), IsEmpty());
}

// A reservation lasts 5 s otherwise. No node fails here, which would also lengthen it.
TEST(CombatLeave, NoWayOutIsQuickerAndAReservedSeatWaits) {
  Instances cluster(Store::sqlite, {"--grace-seconds", "1"});
  Testbed& bed = cluster.bed;
  Player ann(bed.node(0).gateway(), "ann");
  Player bob(bed.node(1).gateway(), "bob");
  std::optional<Player> cat(std::in_place, bed.node(0).gateway(), "cat");
  std::optional<Player> dan(std::in_place, bed.node(0).gateway(), "dan");
  Player witness(bed.node(1).gateway(), "witness");
  for (Player* player : {&ann, &bob, &*cat, &*dan, &witness}) player->join("brawl");

  const auto asked_at = Clock::now();
  const auto leave = ann.client().leave();
  const auto join = bob.client().join("plaza");
  cat.reset();
  dan.emplace(bed.node(1).gateway(), "dan").wait_until_in_room();
  dan->client().leave();

  wait_for("the first to go", [&] { return players_in_view(witness) < 5; });
  EXPECT_GE(Clock::now() - asked_at, nearly_ten_seconds);
  EXPECT_EQ(ann.outcome_of(leave), "asked");
  EXPECT_EQ(bob.outcome_of(join), "joined");
  wait_for("all to go", [&] { return players_in_view(witness) == 1; });
  EXPECT_EQ(ann.disconnects() + bob.disconnects(), 0);
}

// The den has two seats, and allows no copies.
TEST(CombatLeave, TheSeatOfADroppedJoinOpensNoOtherInstance) {
  Instances cluster;
  Testbed& bed = cluster.bed;
  Player bob(bed.node(0).gateway(), "bob");
  const auto den = bob.join("den").getRoom().getId();
  std::optional<Player> ann(std::in_place, bed.node(0).gateway(), "ann");
  ann->join("brawl");
  ann->client().join("den");
  wait_for("the delay", [&] { return bed.count("accounts WHERE has_long_reservation = 1") == 1; });

  ann.emplace(bed.node(1).gateway(), "ann").wait_until_in_room();
  EXPECT_EQ(ann->join("den").getRoom().getId(), den);
}

// In a world, combat lasts for 5 s after the last blow.
TEST(CombatLeave, APlayerWhoWasHitCanBeHitAgainBeforeItIsOut) {
  Testbed bed({.content = instances_content});
  Player ann(bed.node(0).gateway(), "ann");
  Player bob(bed.node(1).gateway(), "bob");
  ann.join("arena");
  bob.join("arena");
  ASSERT_EQ(ann.refusal_of(ann.cast(skill::strike, bob.id())), "");
  const auto join = bob.client().join("plaza");
  wait_for("the delay", [&] { return bed.count("accounts WHERE has_long_reservation = 1") == 1; });

  const auto before_last_blow = Clock::now();
  EXPECT_EQ(ann.refusal_of(ann.cast(skill::strike, bob.id())), "");
  EXPECT_EQ(bob.outcome_of(join), "joined");
  EXPECT_GE(Clock::now() - before_last_blow, 4500ms);
  bob.wait_until_in_room();
  EXPECT_EQ(bob.self().hp, full_hp - 20);
}

TEST(CombatLeave, AKickAndAClosingDoNotWait) {
  Instances cluster;
  Testbed& bed = cluster.bed;
  Player ann(bed.node(0).gateway(), "ann");
  Player bob(bed.node(1).gateway(), "bob");
  ann.join("brawl");
  bob.join("brawl");
  const auto began = Clock::now();
  bed.admin_json({"kick", "ann"});
  wait_for("ann to go", [&] { return players_in_view(bob) == 1; });
  bed.admin_json({"close", "brawl"});
  EXPECT_EQ(reason_of(bob.inbox().next(Message::LEFT)), "roomClosed");
  EXPECT_LT(Clock::now() - began, nearly_ten_seconds);
}

}  // namespace
}  // namespace troupe::harness

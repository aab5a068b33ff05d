// After a crash onto other rules, a room cannot replay its journal and falls back to a checkpoint.
#include "failures/support/draft.hpp"
#include "failures/support/post_office.hpp"

namespace troupe::harness {
namespace {

using FallBack = OnEachStore;
TROUPE_ON_EACH_STORE(FallBack);

void crash_onto_other_rules(Node& node, const Rig& rig) {
  node.process().kill();
  rig.raise_rules_version();
  node.start();
}

int living_monsters(const Player& player) {
  return static_cast<int>(std::ranges::count_if(player.world().creatures(), [](const auto& entry) {
    return entry.second.monster != 0 && entry.second.is_alive();
  }));
}

TEST_P(FallBack, DoesNotBringBackABossThatHasPaid) {
  const Rig rig;
  const Draft content(test_content);
  content.replace("monsters.csv", "0,200,exp:60", "0,3600000,");
  // The yard is large enough for its checkpoints to be stored as deltas.
  constexpr int bosses = 80;
  content.replace("spawns.csv", "yard,1,15 15,1", fmt::format("yard,1,anywhere,{}", bosses));
  Testbed bed({.nodes = 1,
               .store = GetParam(),
               .options = {"--checkpoint-seconds", "3600"},
               .content = content.path(),
               .program = rig.program()});
  Player ann(bed.node(0).gateway(), "ann");
  const auto yard = ann.join("yard").getRoom().getId();
  const int before = living_monsters(ann);
  for (int kill = 0; kill < 3; ++kill) {
    ASSERT_EQ(ann.refusal_of(strike_dummy(ann)), "");
    ann.inbox().next(Message::REWARD);
  }
  use(ann, skill::prick);
  bed.wait_until_stored(yard, ann.tick());
  const auto deltas = bed.count("checkpoints WHERE is_delta = 1");

  crash_onto_other_rules(bed.node(0), rig);
  wait_for_epoch(ann, 2);
  EXPECT_EQ(ann.client().room(), yard);
  EXPECT_THAT(bed.node(0).process().err(), HasSubstr("other rules wrote its journal"));
  EXPECT_EQ(ann.self().hp, full_hp) << "the tick after the last reward is undone";
  EXPECT_EQ(living_monsters(ann), before - 3);
  EXPECT_EQ(bed.balance("ann", "gold"), 3 * gold_of_a_dummy);
  EXPECT_EQ(deltas, 1);
}

TEST_P(FallBack, DoesNotRunAWorldsTimerAgainOrForgetItsMail) {
  const Rig rig;
  TestbedOptions options = post_office(GetParam(), 1);
  options.program = rig.program();
  options.options = {"--checkpoint-seconds", "3600"};
  Testbed bed(options);
  Clerk bob(bed, bed.node(0), bed.node(0), "bob");
  Player cat(bed.node(0).gateway(), "cat");
  const auto world = cat.join("square").getRoom().getId();
  cat.send("stream", {{"to", bob.room}, {"total", 100}, {"each", 1}});
  bob.send("stream", {{"to", world}, {"total", 100}, {"each", 1}});
  // A restart leaves a checkpoint in which the timer is running.
  restart(bed.node(0));
  wait_for_epoch(bob, 2);
  bob.wait_until("got", bob.state().at("got").get<int>() + 10);
  ASSERT_LT(bob.state().at("got"), 100);

  crash_onto_other_rules(bed.node(0), rig);
  wait_for_epoch(bob, 3);
  expect_each_note_once(bed, bob, 100);
  wait_for("the world's notes", [&] { return cat.state().at("got") == 100; });
  EXPECT_EQ(cat.state().at("out_of_turn"), 0);
}

TEST(FallBackOfScripts, LosesAndRepeatsNoMailDataOrTransfer) {
  const Rig rig;
  TestbedOptions options = post_office(Store::postgresql, 1);
  options.program = rig.program();
  options.options = {"--checkpoint-seconds", "600"};
  Testbed bed(options);
  Node& gateway = bed.add_node({"--role", "gateway"});
  bed.wait_until_linked();
  Clerk ann(bed, gateway, bed.node(0), "ann");
  Clerk bob(bed, gateway, bed.node(0), "bob");
  Player cat(gateway.gateway(), "cat");
  const auto world = cat.join("square").getRoom().getId();
  // A move leaves a checkpoint that has the player, and none of what follows.
  Node& other = bed.add_node();
  bed.move(world, other);
  bed.move(world, bed.node(0));
  other.process().terminate();
  cat.wait_until_in_room();
  cat.send("remember", "kept");
  cat.send("trade", {{"cat", {{"gold", 1}}}});
  cat.next_message("traded");
  rig.raise_rules_version();
  bed.add_node();
  ann.send("stream", {{"to", bob.room}, {"total", 400}, {"each", 10}});
  bob.wait_until("got", 100);
  bed.node(0).process().kill();
  expect_each_note_once(bed, bob, 400);
  EXPECT_EQ(bed.count(fmt::format("checkpoints WHERE follows_gap = 1 AND room = {}", bob.room)), 2);

  bed.owner_of(world);
  wait_for("the world", [&] { return cat.joined().getRewoundEpoch() != 0; });
  cat.wait_until_in_room();
  EXPECT_EQ(cat.send("recall"), "kept");
  cat.send("trade", {{"cat", {{"gold", 1}}}});
  EXPECT_EQ(cat.next_message("traded").at("gold"), 2);
}

}  // namespace
}  // namespace troupe::harness

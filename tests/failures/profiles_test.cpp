#include "failures/support/all.hpp"

namespace troupe::harness {
namespace {

using Profiles = OnEachStore;
TROUPE_ON_EACH_STORE(Profiles);

TEST_P(Profiles, KillsPayThroughTheLedgerAndExperienceRaisesTheLevel) {
  Testbed bed({.store = GetParam()});
  Player ann(bed.node(0).gateway(), "ann");
  const auto yard = ann.join("yard").getRoom().getId();
  for (const unsigned level : {1, 2}) {
    EXPECT_EQ(ann.refusal_of(strike_dummy(ann)), "");
    EXPECT_EQ(ann.inbox().next(Message::REWARD).getReward().getProfile().getLevel(), level);
  }
  EXPECT_TRUE(eventually([&] { return ann.self().level == 2; }));
  EXPECT_EQ(ann.self().max_hp, 2 * full_hp);
  EXPECT_EQ(bed.count("ledger WHERE account = 'ann' AND item = 'gold'"), 2);

  const Json shown = bed.player("ann");
  EXPECT_EQ(shown.at("level"), 2);
  EXPECT_EQ(shown.at("exp"), 120);
  EXPECT_EQ(shown.at("gold"), 2 * gold_of_a_dummy);
  EXPECT_EQ(shown.at("node"), "n0");
  EXPECT_EQ(shown.at("room"), yard);
  EXPECT_EQ(bed.admin({"player", "nobody"}).exit_code, 1);
}

TEST_P(Profiles, OutlastTheirLoginTheirRoomAndTheCluster) {
  Testbed bed({.nodes = 1, .store = GetParam()});
  {
    Player ann(bed.node(0).gateway(), "ann");
    const auto yard = ann.join("yard").getRoom().getId();
    for (int kills = 0; kills < 2; ++kills) ann.refusal_of(strike_dummy(ann));
    wait_for("level 2", [&] { return ann.self().level == 2; });
    ann.step_toward({4, 3});
    use(ann, skill::vow);
    bed.admin_json({"close", std::to_string(yard)});
  }
  restart(bed.node(0));

  Player ann(bed.node(0).gateway(), "ann");
  EXPECT_EQ(ann.welcome().getProfile().getLevel(), 2);
  EXPECT_EQ(room::as_string(ann.welcome().getProfile().getLastRoom()), "yard");
  EXPECT_EQ(bed.player("ann").at("gold"), 2 * gold_of_a_dummy);
  ann.join("yard");
  EXPECT_EQ(ann.self().level, 2);
  EXPECT_EQ(ann.self().cell, (grid::Cell{4, 3}));
  EXPECT_EQ(ann.refusal_of(ann.cast(skill::vow, ann.id())), "onCooldown");
}

TEST(Cooldown, RunsOnThroughADeathALoginAPortalAndAMove) {
  Testbed bed;
  std::optional<Player> ann(std::in_place, bed.node(0).gateway(), "ann");
  ann->join("yard");
  const auto before_cast = Clock::now();
  use(*ann, skill::vow);
  const auto after_cast = Clock::now();

  // Longer than the slack below, so that a cooldown that starts over is seen.
  pass_time(2s);
  const auto expect_time_left = [&](const char* after) {
    SCOPED_TRACE(after);
    constexpr auto slack = 1500ms;
    const auto asked = Clock::now();
    EXPECT_TRUE(ann->mirror_is_true());
    const Tick ticks = ann->world().own().ready_at.at(skill::vow) - static_cast<Tick>(ann->tick());
    const std::int64_t left = ticks * ann->joined().getTickMs();
    EXPECT_GE(left, ms_of(before_cast + 60s - slack - Clock::now()));
    EXPECT_LE(left, ms_of(after_cast + 60s + slack - asked));
    EXPECT_EQ(ann->refusal_of(ann->cast(skill::vow, ann->id())), "onCooldown");
  };

  use(*ann, skill::perish);
  wait_for("a respawn", [&] { return ann->world().counts().respawns == 1; });
  expect_time_left("a death");

  ann.emplace(bed.node(1).gateway(), "ann").wait_until_in_room();
  expect_time_left("a new login");

  ann->move(to_cellar);
  wait_until_in(*ann, "cellar");
  expect_time_left("a portal");

  const auto cellar = ann->client().room();
  bed.move(cellar, bed.other_than(bed.owner_of(cellar)));
  wait_for_epoch(*ann, 2);
  expect_time_left("a move");
}

}  // namespace
}  // namespace troupe::harness

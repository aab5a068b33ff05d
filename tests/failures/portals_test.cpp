#include "failures/support/all.hpp"

namespace troupe::harness {
namespace {

using Portals = OnEachStore;
TROUPE_ON_EACH_STORE(Portals);

std::int64_t buff_ms_left(Player& player) {
  EXPECT_TRUE(player.mirror_is_true());
  const Tick ticks = player.self().buffs.at(0).expiry - static_cast<Tick>(player.tick());
  return ticks * player.joined().getTickMs();
}

TEST_P(Portals, CarryHpBuffsAndCooldownsToAnotherNodeAndTickLength) {
  Testbed bed({.nodes = 3, .store = GetParam()});
  Player ann(bed.node(2).gateway(), "ann");
  const auto yard = ann.join("yard").getRoom().getId();
  use(ann, skill::prick);
  const auto before_cast = Clock::now();
  use(ann, skill::vow);

  const auto expect_all_carried = [&](const std::string& blueprint, unsigned tick_ms) {
    SCOPED_TRACE(blueprint);
    wait_until_in(ann, blueprint);
    EXPECT_EQ(reason_of(ann.inbox().next(Message::LEFT)), "portal");
    EXPECT_EQ(ann.joined().getTickMs(), tick_ms);
    EXPECT_EQ(ann.self().hp, full_hp - 1);
    const std::int64_t left = buff_ms_left(ann);
    EXPECT_LE(left, 120'000);
    EXPECT_GE(left, ms_of(before_cast + 119s - Clock::now()));
    EXPECT_EQ(ann.refusal_of(ann.cast(skill::vow, ann.id())), "onCooldown");
  };
  ann.move(to_cellar);
  expect_all_carried("cellar", 200);
  EXPECT_NE(bed.owner_of(ann.client().room()).name(), bed.owner_of(yard).name());
  ann.move(grid::Direction::left);
  expect_all_carried("yard", 50);
  EXPECT_EQ(ann.client().room(), yard);
  EXPECT_THAT(audit(bed), IsEmpty());
}

TEST_P(Portals, AFullDestinationLeavesThePlayerWhereItWas) {
  Testbed bed({.store = GetParam()});
  Player ann(bed.node(0).gateway(), "ann");
  Player bob(bed.node(1).gateway(), "bob");
  bob.join("closet");
  const auto yard = ann.join("yard").getRoom().getId();
  use(ann, skill::prick);

  ann.move(to_closet);
  EXPECT_EQ(reason_of(ann.inbox().next(Message::REFUSAL)), "roomFull");
  wait_until_in(ann, "yard");
  use(ann, skill::prick);
  EXPECT_EQ(ann.client().room(), yard);
  EXPECT_EQ(ann.self().cell, (grid::Cell{3, 2}));
  EXPECT_EQ(ann.self().hp, full_hp - 2);
  EXPECT_THAT(audit(bed), IsEmpty());
}

// A room whose own row is gone keeps its content, and so its portals.
TEST(Portal, AMissingDestinationLeavesThePlayerWhereItWas) {
  Testbed bed;
  Player ann(bed.node(0).gateway(), "ann");
  const auto yard = ann.join("yard").getRoom().getId();
  bed.admin_json({"reload", sample_content});

  ann.move(to_cellar);
  EXPECT_EQ(reason_of(ann.inbox().next(Message::REFUSAL)), "noSuchRoom");
  use(ann, skill::prick);
  EXPECT_EQ(ann.client().room(), yard);
  EXPECT_EQ(ann.inbox().count(Message::LEFT), 0);
}

}  // namespace
}  // namespace troupe::harness

#include <gtest/gtest.h>

#include "world/rules.hpp"
#include "world/world_stage.hpp"

namespace troupe::test {
namespace {

/// Ann left at x = 7 with 96 hp, 800 ms of poison, 4.8 s of cooldown and 800 ms of gcd.
class Avatar : public testing::Test {
 protected:
  Avatar() {
    first_.place(ann, 7);
    first_.step([&] { first_.cast(ann, sting, ann); });
    first_.wait(3);
    first_.step([&] { entrant.avatar = first_.leave(ann); });
  }

  WorldStage enter(const content::Bundle& content) const {
    WorldStage stage(content);
    stage.step([&] { stage.enter(entrant); });
    return stage;
  }

  room::Entrant entrant{.player = ann};

 private:
  WorldStage first_{arena()};
};

TEST_F(Avatar, CarriesHpBuffsAndCooldownsIntoAnotherTickLength) {
  content::Bundle slower = arena();
  slower.blueprints.at("arena").tick_ms = 200;
  entrant.away_ms = 1000;
  WorldStage stage = enter(slower);
  EXPECT_EQ(stage.self(ann).hp, 96);
  EXPECT_EQ(stage.self(ann).buffs, std::vector<world::Mirror::Buff>({{poison, 1, 1 + 4}}));
  EXPECT_EQ(stage.mirrors[ann].own().ready_at.at(sting), 1 + 19);
  EXPECT_EQ(stage.mirrors[ann].own().gcd_until, 0);
}

TEST_F(Avatar, ReturnsToItsCellUnlessItCameByPortalOrFromElsewhere) {
  EXPECT_EQ(enter(arena()).self(ann).cell.x, 7);
  content::Bundle elsewhere = arena();
  elsewhere.blueprints.at("arena").name = "cave";
  EXPECT_EQ(enter(elsewhere).self(ann).cell.x, 0);
  entrant.by_portal = true;
  EXPECT_EQ(enter(arena()).self(ann).cell.x, 0);
}

TEST(Players, OneWhoLeftDeadLongEnoughAgoEntersWithFullHpAndItsCooldowns) {
  content::Bundle content = arena();
  content.buffs.at(poison).dot = 100;
  layout_of(content).respawn = Duration::of_ticks(50);
  WorldStage stage(content);
  stage.place(ann, 7);
  stage.step([&] { stage.cast(ann, sting, ann); });
  stage.step();
  ASSERT_FALSE(stage.self(ann).is_alive());
  stage.step([&] { stage.enter({.player = ann, .avatar = stage.leave(ann), .away_ms = 2500}); });
  EXPECT_EQ(stage.self(ann).hp, 100);
  EXPECT_EQ(stage.mirrors[ann].own().ready_at.at(sting), 2 + 100 - 50);
}

TEST(Players, AFullMapAdmitsNobody) {
  content::Bundle content = arena();
  content.blueprints.at("arena").map = strip(1);
  WorldStage stage(content);
  stage.step([&] {
    EXPECT_TRUE(stage.enter({.player = ann}));
    EXPECT_FALSE(stage.enter({.player = bob}));
  });
}

TEST(Players, APortalTakesOnlyThoseWhoStepOntoIt) {
  content::Bundle content = arena();
  layout_of(content).portals = {{{{0, 0}, {0, 0}}, "cave", grid::Cell{3, 4}}};
  WorldStage stage(content);
  stage.place(ann, 0);
  EXPECT_TRUE(stage.effects.portals.empty());
  stage.walk(ann, grid::Direction::right, 1);
  stage.walk(ann, grid::Direction::left, 1);
  ASSERT_EQ(stage.effects.portals.size(), 1U);
  EXPECT_EQ(stage.effects.portals[0].player, ann);
  EXPECT_EQ(stage.effects.portals[0].destination, "cave");
  EXPECT_EQ(stage.effects.portals[0].arrival, (grid::Cell{3, 4}));
  stage.walk(ann, grid::Direction::left, 1);
  EXPECT_TRUE(stage.effects.portals.empty());
}

TEST(Players, AKillPaysOnlyAKillerWhoIsStillThere) {
  content::Bundle content = arena();
  content.buffs.at(poison).dot = 10;
  content.monsters.at(dummy).rewards = {{"gold", 5}};
  layout_of(content).monsters = {{.monster = dummy, .spawn = {{9, 0}}}};
  for (const bool stays : {true, false}) {
    WorldStage stage(content);
    stage.place(ann, 0);
    stage.step([&] { stage.cast(ann, sting, monster_id(1)); });
    stage.step([&] {
      if (!stays) stage.leave(ann);
    });
    stage.step();
    ASSERT_EQ(stage.effects.rewards.size(), stays ? 1U : 0U);
    for (const auto& reward : stage.effects.rewards) {
      EXPECT_EQ(reward.player, ann);
      EXPECT_EQ(reward.items, content.monsters.at(dummy).rewards);
    }
  }
}

TEST(Players, ANewLevelIsToldToAll) {
  WorldStage stage(arena());
  stage.place(ann, 0);
  stage.place(bob, 1);
  stage.step([&] { stage.cast(bob, jab, ann); });
  stage.step([&] { stage.room->set_balances(ann, {{"exp", 50}}); });
  EXPECT_EQ(stage.mirrors[bob].find(ann)->level, 2);
  EXPECT_EQ(stage.mirrors[bob].find(ann)->hp, 140);
  EXPECT_EQ(stage.mirrors[ann].own().ready_at.size(), 1U);
}

TEST(Players, ARefusalNamesItsInputEvenAfterWaiting) {
  WorldStage stage(arena());
  stage.place(ann, 1);
  stage.step([&] {
    stage.move(ann, grid::Direction::left);
    stage.move(ann, grid::Direction::left);
    stage.move(ann, grid::Direction{9});
  });
  ASSERT_EQ(stage.effects.refusals.size(), 1U);
  EXPECT_STREQ(stage.effects.refusals[0].reason, "malformed");
  stage.step();
  ASSERT_EQ(stage.effects.refusals.size(), 1U);
  EXPECT_STREQ(stage.effects.refusals[0].reason, "blocked");
  EXPECT_EQ(stage.effects.refusals[0].input, 2U);
}

TEST(Players, CastsInFlightAreBounded) {
  WorldStage stage(arena());
  stage.place(ann, 0);
  stage.step([&] {
    for (int i = 0; i <= world::max_casts_in_flight; ++i) stage.cast(ann, bolt, ann);
  });
  ASSERT_EQ(stage.effects.refusals.size(), 1U);
  EXPECT_STREQ(stage.effects.refusals[0].reason, "tooManyCasts");
  stage.wait(20);
  stage.step([&] { stage.cast(ann, bolt, ann); });
  EXPECT_TRUE(stage.effects.refusals.empty());
}

TEST(Projectiles, SkipLiveIdsWhenTheSerialWraps) {
  const auto content = std::make_shared<const content::Bundle>(arena());
  world::WorldImpl state(content, content->blueprints.at("arena"), 50, 1);
  world::CreatureImpl& archer = *add_player(state, ann, "ann", figures_for(state, 0, {}), {});
  const world::SkillHit hit{ann, &content->skills.at(arrow)};
  launch(state, archer, hit);
  sweep_projectiles(state);
  state.projectile_ids.last_serial = max_serial;
  launch(state, archer, hit);
  EXPECT_EQ(state.projectiles[state.flying[1]].id, make_id(ObjectType::projectile, 2));
}

}  // namespace
}  // namespace troupe::test

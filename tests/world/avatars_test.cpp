// What follows a player out of a fight and into the next room.

#include <gtest/gtest.h>

#include "troupe/world.hpp"
#include "world/world_stage.hpp"

namespace troupe::test {
namespace {

TEST(Combat, KeepsBothSidesUntilSomeSecondsAfterTheLastHit) {
  WorldStage stage(arena());
  stage.place(ann, 0);
  stage.place(bob, 1);
  stage.step([&] { stage.cast(ann, jab, ann); });
  EXPECT_TRUE(stage.room->may_leave(ann));
  stage.step([&] { stage.cast(ann, jab, bob); });
  stage.save_and_restore();
  stage.wait(99);
  EXPECT_FALSE(stage.room->may_leave(ann));
  EXPECT_FALSE(stage.room->may_leave(bob));
  stage.step();
  EXPECT_TRUE(stage.room->may_leave(ann));
  EXPECT_TRUE(stage.room->may_leave(bob));
}

TEST(Combat, BeginsWithAWindUpAndEndsWithDeath) {
  content::Bundle content = arena();
  content.skills.at(bolt).damage = 100;
  layout_of(content).respawn = Duration::of_ticks(50);
  WorldStage stage(content);
  stage.place(ann, 0);
  stage.place(bob, 1);
  stage.step([&] { stage.cast(ann, bolt, bob); });
  EXPECT_FALSE(stage.room->may_leave(bob));
  stage.wait(20);
  EXPECT_TRUE(stage.room->may_leave(bob));
}

TEST(Respawn, ItsTimeOutlastsLeavingAndRunsDownMeanwhile) {
  content::Bundle content = arena();
  content.skills.at(jab).damage = 100;
  layout_of(content).respawn = Duration::of_ticks(50);
  WorldStage stage(content);
  stage.place(ann, 7);
  stage.step([&] { stage.cast(ann, jab, ann); });
  stage.step([&] { stage.enter({.player = ann, .avatar = stage.leave(ann)}); });
  stage.step([&] { stage.enter({.player = ann, .avatar = stage.leave(ann), .away_ms = 1000}); });
  stage.wait(27);
  EXPECT_FALSE(stage.self(ann).is_alive());
  stage.step();
  EXPECT_EQ(stage.self(ann).hp, 100);
  EXPECT_EQ(stage.self(ann).cell.x, 0);
  EXPECT_TRUE(stage.self(ann).is_protected);
  EXPECT_TRUE(stage.mirror_is_true(ann));
}

TEST(Levels, OneWonElsewhereGivesItsHpOnce) {
  WorldStage stage(arena());
  stage.place(ann, 0);
  stage.step([&] { stage.cast(ann, jab, ann); });
  for (int visit = 0; visit < 2; ++visit) {
    const Amounts exp{{"exp", 50}};
    stage.step([&] { stage.enter({.player = ann, .avatar = stage.leave(ann), .balances = exp}); });
    EXPECT_EQ(stage.self(ann).hp, 140);
  }
}

TEST(Teams, TakeEntrantsWhereTheyAreFewestAndAreAssignedAgainByAReload) {
  content::Bundle content = arena();
  layout_of(content).teams = 2;
  WorldStage stage(content);
  const auto teams = [&] {
    std::vector<int> found;
    found.reserve(stage.mirrors.size());
    for (const auto& [player, mirror] : stage.mirrors) found.push_back(mirror.self()->team);
    return found;
  };
  for (int serial = 1; serial <= 3; ++serial) stage.place(player_id(serial), serial);
  stage.step([&] { stage.leave(bob); });
  stage.save_and_restore();
  stage.place(player_id(4), 4);
  EXPECT_EQ(teams(), (std::vector{1, 1, 2}));
  layout_of(content).teams = 3;
  stage.switch_to(content);
  stage.step();
  EXPECT_EQ(teams(), (std::vector{1, 2, 3}));
}

/// Gives each entrant 150 more hp, and 50 more for any input.
class Armoury : public world::Extension {
 public:
  void on_enter(world::World& world, ObjectId player) override { add_hp(world, player, 150); }

  const char* play(world::World& world, ObjectId player,
                   capnp::AnyPointer::Reader /*input*/) override {
    add_hp(world, player, 50);
    return nullptr;
  }

 private:
  static void add_hp(world::World& world, ObjectId id, int hp) {
    world::Creature& player = *world.find(id);
    world::Figures figures = player.figures;
    figures.hp += hp;
    set_figures(world, player, figures);
  }
};

class ExtraHp : public testing::Test {
 protected:
  ExtraHp() { stage.place(ann, 0); }

  std::pair<int, int> hp() const { return {stage.self(ann).hp, stage.self(ann).max_hp}; }

  WorldStage stage{arena(), "arena", 1,
                   world::kind({.make = [](const auto&) { return std::make_unique<Armoury>(); }})};
};

TEST_F(ExtraHp, IsToldToEveryone) {
  stage.place(bob, 1);
  stage.step([&] { stage.play(ann, [](auto input) { input.initExtension(); }); });
  EXPECT_EQ(hp(), std::pair(300, 300));
  EXPECT_EQ(stage.mirrors[bob].find(ann)->max_hp, 300);
}

TEST_F(ExtraHp, SurvivesAPortalAsItIs) {
  for (int left = 250; left > 0; left -= 10) {
    stage.step(
        [&] { stage.enter({.player = ann, .avatar = stage.leave(ann), .by_portal = true}); });
    ASSERT_EQ(hp(), std::pair(left, 250));
    stage.step([&] { stage.cast(ann, jab, ann); });
  }
}

TEST_F(ExtraHp, SurvivesInAnAvatarThatHasNoMaximum) {
  capnp::MallocMessageBuilder released;
  released.initRoot<wire::Avatar>().setHp(190);
  stage.step([&] {
    stage.leave(ann);
    stage.enter({.player = ann, .avatar = released.getRoot<wire::Avatar>().asReader()});
  });
  EXPECT_EQ(hp(), std::pair(190, 250));
}

TEST_F(ExtraHp, SurvivesARestoreAReloadAndANewLevel) {
  stage.step([&] { stage.cast(ann, jab, ann); });
  stage.save_and_restore();
  stage.step();
  EXPECT_EQ(hp(), std::pair(240, 250));
  stage.switch_to(arena());
  stage.step();
  EXPECT_EQ(hp(), std::pair(240, 250));
  stage.step([&] { stage.room->set_balances(ann, {{"exp", 50}}); });
  EXPECT_EQ(hp(), std::pair(290, 300));
}

}  // namespace
}  // namespace troupe::test

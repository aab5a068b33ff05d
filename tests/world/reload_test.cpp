#include <gtest/gtest.h>

#include "world/world_stage.hpp"

namespace troupe::test {
namespace {

content::Bundle arena_with_dummies() {
  content::Bundle content = arena();
  layout_of(content).monsters = {{.monster = dummy, .count = 2, .spawn = {{30, 0}}}};
  return content;
}

/// Ann stands at x = 1 and faces Bob at x = 10. Two dummies stand at 30 and 29.
class Reload : public testing::Test {
 protected:
  Reload() {
    stage.place(ann, 0);
    stage.place(bob, 10);
    stage.walk(ann, grid::Direction::right, 1);
  }

  void reload_and_wait(int ticks) {
    ASSERT_TRUE(stage.switch_to(next));
    stage.wait(ticks);
  }

  const world::Mirror::Creature* monster(std::uint32_t serial) {
    return stage.mirrors[ann].find(monster_id(serial));
  }

  content::Bundle next = arena_with_dummies();
  WorldStage stage{next};
};

TEST_F(Reload, ACastLandsOnTimeWithTheNewStats) {
  stage.step([&] { stage.cast(ann, bolt, bob); });
  next.skills.at(bolt).damage = 7;
  next.skills.at(bolt).cast = {};
  reload_and_wait(19);
  EXPECT_EQ(stage.self(bob).hp, 100);
  stage.step();
  EXPECT_EQ(stage.self(bob).hp, 93);
}

TEST_F(Reload, AProjectileKeepsItsDamage) {
  stage.step([&] { stage.cast(ann, arrow); });
  next.skills.at(arrow).damage = 50;
  reload_and_wait(20);
  EXPECT_EQ(stage.self(bob).hp, 95);
}

TEST_F(Reload, CastsProjectilesAndBuffsEndWithTheirRows) {
  stage.step([&] {
    for (const auto skill : {bolt, arrow, sting}) stage.cast(ann, skill, bob);
  });
  for (const auto skill : {bolt, arrow, sting}) next.skills.erase(skill);
  next.buffs.clear();
  next.levels.front().skills = {jab};
  reload_and_wait(30);
  EXPECT_EQ(stage.self(bob).hp, 100);
  EXPECT_TRUE(stage.self(bob).buffs.empty());
  EXPECT_EQ(stage.mirrors[ann].skills().size(), 1U);
}

TEST_F(Reload, ABuffKeepsItsExpiryAndDealsTheNewStats) {
  stage.step([&] { stage.cast(ann, sting, bob); });
  next.buffs.at(poison) = {.id = poison, .duration = Duration::of_ticks(1), .dot = 2};
  reload_and_wait(30);
  EXPECT_EQ(stage.self(bob).hp, 60);
}

TEST_F(Reload, AMonsterKeepsItsMissingHpUnderItsNewRow) {
  stage.step([&] { stage.cast(ann, jab, monster_id(1)); });
  next.monsters.at(dummy).hp = 50;
  layout_of(next).monsters[0].count = 1;
  reload_and_wait(1);
  EXPECT_EQ(monster(1)->hp, 40);
  EXPECT_EQ(monster(2), nullptr);
}

TEST_F(Reload, MonstersGoAndComeWithTheirGroups) {
  next.monsters = {{2, {.id = 2, .name = "post", .search = 0}}};
  layout_of(next).monsters = {{.monster = 2, .spawn = {{20, 0}}}};
  reload_and_wait(1);
  EXPECT_EQ(stage.mirrors[ann].creatures().size(), 3U);
  EXPECT_EQ(monster(3)->name, "post");
  EXPECT_EQ(monster(3)->cell.x, 20);
}

TEST_F(Reload, ThoseInAWallOrOffTheMapTakeTheNearestFreeCell) {
  const auto map = strip(30);
  map->set_wall({10, 0});
  next.blueprints.at("arena").map = map;
  reload_and_wait(1);
  EXPECT_EQ(stage.self(bob).cell.x, 9);
  EXPECT_EQ(monster(2)->cell.x, 29);
  EXPECT_EQ(monster(1)->cell.x, 28);
}

TEST_F(Reload, ThoseWithNoCellLeftLieDeadUntilOneIsFree) {
  next.blueprints.at("arena").map = strip(1);
  reload_and_wait(5);
  EXPECT_FALSE(stage.self(bob).is_alive());
  stage.step([&] { stage.leave(ann); });
  EXPECT_TRUE(stage.self(bob).is_alive());
}

TEST_F(Reload, AWorldDoesNotBecomeAnotherKind) {
  next.blueprints.at("arena").kind = "battle";
  EXPECT_FALSE(stage.switch_to(next));
}

}  // namespace
}  // namespace troupe::test

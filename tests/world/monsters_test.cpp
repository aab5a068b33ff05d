#include <gtest/gtest.h>

#include "world/world_stage.hpp"

namespace troupe::test {
namespace {

constexpr std::uint32_t claw = 5;
constexpr std::uint32_t meteor = 6;
constexpr ObjectId beast = monster_id(1);

/// A monster of 1000 hp at x = 10, which claws for 1 and waits to be hit.
content::Bundle den() {
  content::Bundle content = arena();
  content.skills[claw] = {
      .id = claw, .kind = combat::SkillKind::melee, .cooldown = Duration::of_ms(1000), .damage = 1};
  content.monsters.at(dummy).hp = 1000;
  content.monsters.at(dummy).skill = claw;
  content.levels.front().hp = 100'000;
  layout_of(content).monsters = {{.monster = dummy, .spawn = {{10, 0}}}};
  return content;
}

TEST(Monsters, AttackAtTheirStatedRateWhateverTheTick) {
  for (const auto wait : {&combat::Skill::cooldown, &combat::Skill::gcd}) {
    for (const int tick_ms : {10, 50, 200, 1000}) {
      for (const int interval_ms : {30, 250, 333, 1300}) {
        content::Bundle content = den();
        content.skills.at(claw).cooldown = {};
        content.skills.at(claw).*wait = Duration::of_ms(interval_ms);
        content.blueprints.at("arena").tick_ms = tick_ms;
        WorldStage stage(content);
        stage.place(ann, 9);
        stage.step([&] { stage.cast(ann, jab, beast); });
        stage.wait(3000 / tick_ms);
        stage.save_and_restore();
        stage.wait(3000 / tick_ms);
        EXPECT_EQ(100'000 - stage.self(ann).hp, 1 + 6000 / interval_ms)
            << tick_ms << " ms a tick, " << interval_ms << " ms a blow";
      }
    }
  }
}

TEST(Monsters, ReachAFasterPlayerWhoStepsToAndFroInAnyRhythm) {
  using grid::Direction;
  content::Bundle content = den();
  content.monsters.at(dummy).search = 20;
  content.blueprints.at("arena").map = std::make_shared<grid::Map>(grid::Area{{0, 0}, {20, 20}});
  layout_of(content).spawn = {{10, 10}};
  for (const grid::Cell lair : {grid::Cell{14, 10}, {10, 5}, {6, 13}}) {
    layout_of(content).monsters[0].spawn = {lair};
    for (const Direction direction : {Direction::up, Direction::right}) {
      for (int width = 1; width <= 4; ++width) {
        for (int rhythm = 1; rhythm <= 6; ++rhythm) {
          WorldStage stage(content);
          stage.step([&] { stage.enter({.player = ann}); });
          for (int step = 0; step * rhythm < 80; ++step) {
            stage.walk(ann, step / width % 2 == 0 ? direction : grid::opposite(direction), 1);
            stage.wait(rhythm - 1);
          }
          EXPECT_LT(stage.self(ann).hp, 100'000) << width << " cells, " << rhythm << " ticks each";
        }
      }
    }
  }
}

TEST(Monsters, DropARewardAsOftenAsItsChanceSays) {
  content::Bundle content = den();
  content::Monster& row = content.monsters.at(dummy);
  row.hp = 10;
  row.rewards = {{"gold", 1}, {"gem", 1}};
  row.chances = {content::Monster::full_chance, content::Monster::full_chance / 4};
  WorldStage stage(content);
  stage.place(ann, 0);
  std::map<std::string, int> paid;
  for (int kill = 0; kill < 1000; ++kill) {
    stage.step([&] { stage.cast(ann, jab, beast); });
    for (const Amount& item : stage.effects.rewards.at(0).items) paid[item.name] += item.amount;
  }
  EXPECT_EQ(paid["gold"], 1000);
  EXPECT_NEAR(paid["gem"], 250, 60);
}

TEST(Monsters, CastOnRandomFoes) {
  content::Bundle content = den();
  content.skills[meteor] = {.id = meteor, .range = 50, .damage = 10};
  content.monsters.at(dummy).skills = {{.skill = meteor, .on = content::CastOn::random}};
  WorldStage stage(content);
  stage.place(ann, 9);
  stage.place(bob, 20);
  stage.step([&] {
    for (const ObjectId player : {ann, bob}) stage.cast(player, jab, beast);
  });
  stage.wait(199);
  EXPECT_NEAR(100'000 - stage.self(bob).hp, 1000, 300);
}

TEST(WindUps, ShowTheirCellToThoseWhoWatchAndThoseWhoComeLater) {
  content::Bundle content = arena();
  content.skills[meteor] = {.id = meteor,
                            .kind = combat::SkillKind::area,
                            .range = 9,
                            .cast = Duration::of_ticks(5),
                            .damage = 7,
                            .aim = combat::AimMode::cell};
  content.levels.front().skills = {meteor};
  WorldStage stage(content);
  stage.place(ann, 0);
  stage.step([&] {
    stage.play(ann, [](wire::world::Input::Builder input) {
      input.initCastAt().setSkill(meteor);
      input.getCastAt().setX(6);
    });
  });
  const std::vector<world::Mirror::WindUp> shown{{meteor, {6, 0}, 7}};
  EXPECT_EQ(stage.self(ann).wind_ups, shown);
  stage.save_and_restore();
  stage.place(bob, 6);
  EXPECT_EQ(stage.mirrors[bob].find(ann)->wind_ups, shown);
  stage.wait(4);
  EXPECT_EQ(stage.self(bob).hp, 93);
  EXPECT_TRUE(stage.mirror_is_true(bob));
}

TEST(Monsters, KeepTheirThreatAndTheSharesThroughARestore) {
  content::Bundle content = den();
  content.monsters.at(dummy).hp = 40;
  content.monsters.at(dummy).rewards = {{"gold", 8}};
  WorldStage stage(content);
  stage.place(ann, 9);
  stage.place(bob, 11);
  for (const ObjectId player : {ann, ann, bob, ann}) {
    stage.save_and_restore();
    stage.step([&] { stage.cast(player, jab, beast); });
  }
  ASSERT_EQ(stage.effects.rewards.size(), 2U);
  EXPECT_EQ(stage.effects.rewards[0].items, (Amounts{{"gold", 6}}));
  EXPECT_EQ(stage.effects.rewards[1].items, (Amounts{{"gold", 2}}));
}

TEST(Restore, MovesThoseWhoseCellsAreWallsNow) {
  content::Bundle content = den();
  const auto map = strip(40);
  content.blueprints.at("arena").map = map;
  WorldStage stage(content);
  stage.place(ann, 1);
  stage.walk(ann, grid::Direction::right, 1);
  stage.step([&] { stage.cast(ann, arrow); });
  for (const int x : {2, 3, 10}) map->set_wall({x, 0});
  stage.save_and_restore();
  stage.step();
  EXPECT_EQ(stage.self(ann).cell.x, 1);
  EXPECT_EQ(stage.mirrors[ann].find(beast)->cell.x, 9);
  EXPECT_TRUE(stage.mirrors[ann].projectiles().empty());
}

}  // namespace
}  // namespace troupe::test

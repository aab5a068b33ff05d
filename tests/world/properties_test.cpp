#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <set>

#include "troupe/core.hpp"
#include "world/world_stage.hpp"

namespace troupe::test {
namespace {

constexpr int brawl_ticks = 400;
constexpr std::uint32_t brawlers = 14;

Amounts exp_of(std::int64_t amount) {
  return {{"exp", amount}};
}

// The sample skills and monsters, sped up, on a random map.
content::Bundle brawl_content(Random random, int view) {
  content::Bundle content = sample_bundle();
  for (auto& [id, skill] : content.skills) skill.cooldown = Duration::of_ticks(random.below(12));
  for (auto& [id, monster] : content.monsters)
    monster.respawn = Duration::of_ticks(random.below(9));
  content.skills.at(1).damage = 100'000;
  content.monsters.at(2).skill = 2;
  content.monsters.at(2).reach = 4;
  content.monsters.at(4).speed = 33;
  content.skills.at(6).aim = combat::AimMode::cell;
  content.skills.at(6).cast = Duration::of_ticks(4);
  content.skills.at(4).taunt = Duration::of_ticks(9);
  content.monsters.at(1).skills = {{.skill = 13, .on = content::CastOn::random},
                                   {.skill = 11, .once = true, .on = content::CastOn::self}};
  content.monsters.at(1).chances = {content::Monster::full_chance / 2,
                                    content::Monster::full_chance};
  content.levels.front().speed = 27;
  content.skills.erase(3 + random.below(4));

  const grid::Area bounds{{-5, -12}, {14 + static_cast<int>(random.below(8)), 9}};
  const auto map = std::make_shared<grid::Map>(bounds);
  for (int wall = 0; wall < 40; ++wall) {
    map->set_wall({bounds.min.x + static_cast<int>(random.below(bounds.width())),
                   bounds.min.y + static_cast<int>(random.below(bounds.height()))});
  }
  const content::Spawn anywhere{.areas = {bounds}};
  content::WorldLayout layout{.spawn = anywhere,
                              .respawn = Duration::of_ticks(random.below(2) * 5),
                              .view = view,
                              .teams = static_cast<int>(random.below(3)),
                              .protection = Duration::of_ticks(6)};
  for (std::uint32_t row = 1; row <= 4; ++row) {
    layout.monsters.push_back({row, 1 + static_cast<int>(random.below(3)), anywhere, row % 2 == 0});
  }
  content.blueprints = {{"arena", {.name = "arena", .kind = "world", .map = map, .world = layout}}};
  return content;
}

/// A world in which players come, go, walk, fight and gain levels at random, and content changes.
class Brawl {
 public:
  Brawl(std::uint64_t seed, int view)
      : stage(brawl_content({seed}, view), "arena", seed), random_{seed}, view_(view) {}

  void step() {
    if (random_.below(150) == 0) stage.switch_to(brawl_content(random_, view_));
    stage.step([&] {
      for (int i = 0; i < 20; ++i) act(player_id(1 + random_.below(brawlers)));
    });
  }

  nlohmann::ordered_json events() const {
    auto events = nlohmann::ordered_json::array();
    stage.room->report_events(events);
    return events;
  }

  WorldStage stage;

 private:
  void act(ObjectId player) {
    const std::uint32_t roll = random_.below(200);
    const std::uint32_t choice = random_.below(12);
    if (!stage.mirrors.contains(player)) {
      stage.enter({.player = player, .name = "brawler", .balances = exp_of(choice * 40)});
    } else if (roll == 0) {
      stage.leave(player);
    } else if (roll == 1) {
      stage.enter({.player = player,
                   .avatar = stage.leave(player),
                   .away_ms = 70,
                   .balances = exp_of(300)});
    } else if (roll == 2) {
      stage.room->set_balances(player, exp_of(choice * 40));
    } else if (roll < 100) {
      stage.move(player, static_cast<grid::Direction>(choice % 4));
    } else {
      const std::uint32_t serial = 1 + random_.below(brawlers);
      stage.cast(player, 1 + choice, roll % 3 == 0 ? monster_id(serial) : player_id(serial));
    }
  }

  Random random_;
  int view_;
};

class WorldProperty : public testing::TestWithParam<int> {
 protected:
  /// Odd seeds have interest cells.
  static Brawl brawl() {
    return {static_cast<std::uint64_t>(GetParam()), GetParam() % 2 * GetParam()};
  }
};

TEST_P(WorldProperty, SameInputsGiveTheSameState) {
  Brawl one = brawl();
  Brawl other = brawl();
  for (int tick = 1; tick <= brawl_ticks; ++tick) {
    one.step();
    other.step();
  }
  EXPECT_EQ(one.stage.saved(), other.stage.saved());
}

TEST_P(WorldProperty, RestoredAtAnyTickItContinuesIdentically) {
  Brawl steady = brawl();
  Brawl moved = brawl();
  for (int tick = 1; tick <= brawl_ticks; ++tick) {
    if (tick < brawl_ticks / 2 || tick % 37 == 0) moved.stage.save_and_restore();
    steady.step();
    moved.step();
    ASSERT_EQ(steady.stage.saved(), moved.stage.saved()) << "tick " << tick;
    if (tick % 10 == 0) {
      ASSERT_EQ(steady.events(), moved.events()) << "tick " << tick;
    }
  }
}

TEST_P(WorldProperty, EveryMirrorEqualsItsView) {
  Brawl world = brawl();
  std::uint64_t respawns = 0;
  for (int tick = 1; tick <= brawl_ticks; ++tick) {
    if (tick % 97 == 0) world.stage.save_and_restore();
    world.step();
    for (const auto& [player, mirror] : world.stage.mirrors) {
      ASSERT_TRUE(world.stage.mirror_is_true(player)) << "tick " << tick;
      ASSERT_EQ(mirror.counts().unknown_handles, 0U) << "tick " << tick;
      ASSERT_EQ(mirror.self()->id, player);
      respawns = std::max(respawns, mirror.counts().respawns);
    }
  }
  EXPECT_GT(respawns, 0U);
}

TEST_P(WorldProperty, LivingCreaturesStandAloneOnTheFloor) {
  Brawl world(GetParam(), 0);
  for (int tick = 1; tick <= brawl_ticks; ++tick) {
    world.step();
    const world::Mirror& mirror = world.stage.mirrors.begin()->second;
    std::set<std::pair<int, int>> taken;
    for (const auto& [handle, creature] : mirror.creatures()) {
      ASSERT_EQ(creature.is_alive(), creature.hp > 0);
      ASSERT_LE(creature.hp, creature.max_hp);
      if (!creature.is_alive()) continue;
      ASSERT_TRUE(mirror.terrain().is_floor(creature.cell));
      ASSERT_TRUE(taken.emplace(creature.cell.x, creature.cell.y).second);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, WorldProperty, testing::Range(1, 7));

TEST(WorldCheckpoint, KeepsWhatAMonsterHasLostToStuns) {
  content::Bundle content = arena();
  content.skills.at(jab).buff = poison;
  content.buffs.at(poison) = {.id = poison, .duration = Duration::of_ms(500), .stun = true};
  content.monsters.at(dummy).hp = 1000;
  content.monsters.at(dummy).skill = arrow;
  layout_of(content).monsters = {{.monster = dummy, .spawn = {{9, 0}}}};
  WorldStage stage(content);
  stage.place(ann, 0);
  for (int tick = 0; tick < 40; ++tick) {
    stage.save_and_restore();
    stage.step([&] { stage.cast(ann, jab, monster_id(1)); });
  }
  // At a step in four ticks, the first stun is excused two steps, and five more end its patience.
  EXPECT_EQ(stage.mirrors[ann].find(monster_id(1))->hp, 1000 - 28 * 10);
}

}  // namespace
}  // namespace troupe::test

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "world/budgets.hpp"
#include "world/world_stage.hpp"

namespace troupe::test {
namespace {

constexpr std::uint32_t storm = 5;
constexpr int max_hits = world::AreaCastBudget::max_hits;

/// Players shoulder to shoulder, each with a skill that takes 1 hp from all the others.
class AreaCasts : public testing::Test {
 protected:
  static constexpr int side = 16;
  static constexpr int crowd = side * side + 1;
  static constexpr int victims = crowd - 1;
  static constexpr int casts_per_tick = max_hits / victims;

  static content::Bundle battlefield() {
    content::Bundle content = arena();
    content.skills[storm] = {.id = storm,
                             .kind = combat::SkillKind::area,
                             .range = 50,
                             .damage = 1,
                             .radius = 50,
                             .mana = 1};
    content.levels = {{.hp = 60'000, .speed = 20, .mana = 100, .skills = {jab, storm}}};
    content.blueprints.at("arena").map =
        std::make_shared<grid::Map>(grid::Area{{0, 0}, {side, side}});
    layout_of(content).pvp = true;
    return content;
  }

  explicit AreaCasts(const content::Bundle& content = battlefield()) : stage(content) {
    stage.step([&] {
      stage.enter({.player = ann});
      for (int i = 2; i <= crowd; ++i) stage.room->enter({.player = player_id(i)});
    });
  }

  /// The players after ann take turns to cast so many storms on her, in one tick.
  void volley(int casts) {
    stage.step([&] {
      for (int i = 0; i < casts; ++i) stage.cast(player_id(2 + i % victims), storm, ann);
    });
  }

  /// Those of the last tick.
  std::vector<nlohmann::ordered_json> events(const std::string& kind) const {
    auto all = nlohmann::ordered_json::array();
    stage.room->report_events(all);
    std::vector<nlohmann::ordered_json> wanted;
    std::ranges::copy_if(all, std::back_inserter(wanted),
                         [&](const auto& event) { return event["event"] == kind; });
    return wanted;
  }

  int storms_felt() const { return stage.self(ann).max_hp - stage.self(ann).hp; }

  WorldStage stage;
};

TEST_F(AreaCasts, WithinTheBudgetLandAtOnceInEveryTick) {
  for (int tick = 1; tick <= 3; ++tick) {
    volley(casts_per_tick);
    EXPECT_TRUE(stage.effects.refusals.empty());
    EXPECT_EQ(storms_felt(), tick * casts_per_tick);
  }
}

TEST_F(AreaCasts, PastTheBudgetLandInLaterTicksInOrder) {
  volley(3 * casts_per_tick);
  for (int tick = 1; tick <= 3; ++tick) {
    EXPECT_EQ(std::ssize(events("damage")), max_hits);
    EXPECT_EQ(storms_felt(), tick * casts_per_tick);
    // A cast spares its caster, so the tick's first shows whose it is.
    const auto caster = player_id(2 + (tick - 1) * casts_per_tick);
    EXPECT_EQ(stage.mirrors[ann].find(caster)->hp, stage.self(ann).hp + 1);
    stage.step();
  }
  EXPECT_TRUE(events("damage").empty());
  EXPECT_TRUE(stage.mirror_is_true(ann));
}

TEST_F(AreaCasts, ThatWaitMakeTheRoomRefuseNewOnesAtNoCostButNoOtherSkill) {
  volley(casts_per_tick + 1);
  const int hp = stage.mirrors[ann].find(bob)->hp;
  stage.step([&] {
    stage.cast(ann, storm, ann);
    stage.cast(ann, jab, bob);
  });
  ASSERT_EQ(stage.effects.refusals.size(), 1U);
  EXPECT_STREQ(stage.effects.refusals[0].reason, "tooManyCasts");
  EXPECT_EQ(stage.mirrors[ann].own().mana, 100);
  EXPECT_EQ(stage.mirrors[ann].find(bob)->hp, hp - 1 - 10);

  stage.step([&] { stage.cast(ann, storm, ann); });
  EXPECT_TRUE(stage.effects.refusals.empty());
}

TEST_F(AreaCasts, ThatHaveWaitedTwoSecondsAreMisses) {
  constexpr int landed = 41 * casts_per_tick;
  volley(landed + 7);
  stage.wait(40);
  EXPECT_EQ(events("miss").size(), 7U);
  EXPECT_EQ(storms_felt(), landed);
  volley(1);
  EXPECT_EQ(storms_felt(), landed + 1);
}

TEST_F(AreaCasts, ThatWaitLastThroughAMove) {
  volley(2 * casts_per_tick + 1);
  const Bytes before = stage.saved();
  stage.save_and_restore();
  EXPECT_EQ(stage.saved(), before);
  volley(1);
  EXPECT_EQ(stage.effects.refusals.size(), 1U);
  stage.step();
  EXPECT_EQ(storms_felt(), 2 * casts_per_tick + 1);
}

class AreaCastsAmongAllies : public AreaCasts {
 protected:
  static content::Bundle peace() {
    content::Bundle content = battlefield();
    layout_of(content).pvp = false;
    return content;
  }

  AreaCastsAmongAllies() : AreaCasts(peace()) {}
};

TEST_F(AreaCastsAmongAllies, CountThoughTheyHitNobody) {
  volley(world::AreaCastBudget::max_checks / crowd);
  EXPECT_EQ(storms_felt(), 0);
  volley(1);
  EXPECT_EQ(stage.effects.refusals.size(), 1U);
}

}  // namespace
}  // namespace troupe::test

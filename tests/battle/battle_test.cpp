#include <gtest/gtest.h>

#include "stage.hpp"
#include "troupe/battle.hpp"
#include "troupe/battle_mirror.hpp"
#include "troupe/core.hpp"

namespace troupe::test {
namespace {

constexpr ObjectId commander = player_id(1);

class BattleStage : public Stage<battle::Mirror, wire::battle::Input, wire::battle::Scene,
                                 wire::battle::Snapshot, wire::battle::Frame> {
 public:
  explicit BattleStage(const std::string& level) : Stage(battle::kind(), sample_bundle(), level) {
    step([&] { enter({.player = commander}); });
  }

  void deploy(grid::Cell cell, std::uint32_t facing = 0, std::uint32_t kind = 0) {
    play(commander, [&](wire::battle::Input::Builder input) {
      auto request = input.initDeploy();
      request.setX(cell.x);
      request.setY(cell.y);
      request.setFacing(static_cast<wire::Direction>(facing));
      request.setKind(kind);
    });
  }

  void step_at_random(Random& random) {
    step([&] {
      const grid::Cell cell{static_cast<int>(random.below(14)), static_cast<int>(random.below(7))};
      const std::uint32_t choice = random.below(80);
      if (choice > 3) return deploy(cell, choice % 4, choice % 5);
      const ObjectId unit = make_id(ObjectType::battle_operator, 1 + random.below(8));
      play(commander, [&](auto input) { input.setRetreat(bits_of(unit)); });
    });
  }
};

TEST(Battle, TheTrainingLevelSettlesOnce) {
  BattleStage stage("training");
  stage.step([&] { stage.deploy({4, 0}); });
  stage.wait(15);
  ASSERT_TRUE(stage.effects.settlement);
  EXPECT_EQ(stage.effects.settlement->result, "win");
  EXPECT_EQ(stage.effects.settlement->score, 1000);
  EXPECT_EQ(stage.effects.settlement->rewards, (Amounts{{"exp", 100}, {"gold", 500}}));
  EXPECT_EQ(stage.mirrors[commander].counts().deaths, 1U);
  EXPECT_EQ(stage.mirrors[commander].state().cost, 6);
  stage.step();
  EXPECT_FALSE(stage.effects.settlement);
}

TEST(Battle, TheWavesWaitForTheFirstOperatorAlsoThroughARestore) {
  BattleStage stage("training");
  stage.wait(100);
  EXPECT_EQ(stage.mirrors[commander].state().enemies_to_come, 1);
  stage.step([&] { stage.deploy({4, 0}); });
  stage.save_and_restore();
  stage.wait(15);
  ASSERT_TRUE(stage.effects.settlement);
  EXPECT_EQ(stage.effects.settlement->result, "win");
  EXPECT_EQ(stage.effects.settlement->seconds, 3);
}

TEST(Battle, TheWavesComeWhenTheWaitIsOver) {
  BattleStage stage("training");
  stage.wait(1499);
  EXPECT_EQ(stage.mirrors[commander].state().enemies_to_come, 1);
  stage.step();
  EXPECT_EQ(stage.mirrors[commander].state().enemies_to_come, 0);
}

TEST(Battle, RefusesWhatIsNotOnOfferOrMalformed) {
  BattleStage stage("training");
  stage.step([&] {
    stage.deploy({4, 0}, 0, 2);
    stage.deploy({4, 0}, 9);
  });
  ASSERT_EQ(stage.effects.refusals.size(), 2U);
  EXPECT_STREQ(stage.effects.refusals[0].reason, "unknownOperator");
  EXPECT_STREQ(stage.effects.refusals[1].reason, "malformed");
}

TEST(Battle, KeepsItsContentAndLeavesTheAvatarAlone) {
  BattleStage stage("training");
  EXPECT_FALSE(stage.switch_to(sample_bundle()));
  capnp::MallocMessageBuilder avatar;
  EXPECT_FALSE(stage.room->leave(commander, avatar.initRoot<wire::Avatar>()));
}

TEST(Battle, RestoredAtAnyTickItContinuesIdentically) {
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    BattleStage steady("waves");
    BattleStage moved("waves");
    Random one{seed};
    Random other{seed};
    while (!steady.effects.settlement) {
      moved.save_and_restore();
      steady.step_at_random(one);
      moved.step_at_random(other);
      ASSERT_EQ(steady.saved(), moved.saved()) << "tick " << steady.tick;
      ASSERT_TRUE(steady.mirror_is_true(commander));
      ASSERT_EQ(steady.mirrors[commander].state(), moved.mirrors[commander].state());
    }
    EXPECT_GT(steady.mirrors[commander].counts().damage, 0U);
  }
}

}  // namespace
}  // namespace troupe::test

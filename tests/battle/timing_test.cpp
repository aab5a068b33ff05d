#include <capnp/message.h>
#include <gtest/gtest.h>

#include <functional>
#include <optional>

#include "battle/encoding.hpp"
#include "troupe/core.hpp"

namespace troupe::battle {
namespace {

constexpr int plenty = 1'000'000;

/// A battle against one enemy that stands still. Each attack deals 1.
class Duel {
 public:
  Duel(int tick_ms, std::vector<Duration> operator_intervals, Duration enemy_interval = {}) {
    content::Blueprint& level = content_->blueprints["duel"];
    level.map = std::make_shared<grid::Map>(grid::Area{{0, 0}, {3, 1}});
    level.battle = {.deploy_rows = {0},
                    .paths = {{{0, 1}, {3, 1}}},
                    .arrivals = {{.enemy = 1}},
                    .max_operators = 4};
    for (std::uint32_t id = 1; id <= operator_intervals.size(); ++id) {
      content_->operators[id] = {
          .id = id, .hp = plenty, .damage = 1, .range = 9, .interval = operator_intervals[id - 1]};
      level.battle.operators.push_back(id);
    }
    content_->enemies[1] = {
        .id = 1, .hp = plenty, .speed = 0, .damage = 1, .range = 9, .interval = enemy_interval};
    battle.emplace(content_, level, tick_ms);
  }

  void step(const std::function<void()>& inputs = [] {}) {
    begin_tick(*battle, battle->tick + 1);
    inputs();
    end_tick(*battle);
  }

  void deploy_at(int x, content::OperatorId kind = 1) {
    ASSERT_EQ(deploy(*battle, {.cell = {x, 0}, .kind = kind}), nullptr);
  }

  void withdraw() { ASSERT_EQ(retreat(*battle, battle->operators.front().id), nullptr); }

  void restore_from_checkpoint() {
    capnp::MallocMessageBuilder message;
    const auto saved = message.initRoot<stored::battle::Battle>();
    save(*battle, saved);
    BattleImpl restored(content_, *battle->blueprint, battle->tick_ms);
    restored.tick = battle->tick;
    restore(restored, saved);
    battle = std::move(restored);
  }

  int operator_attacks() const { return plenty - battle->enemies.at(0).hp; }
  int enemy_attacks() const { return plenty - battle->operators.at(0).hp; }

  std::optional<BattleImpl> battle;

 private:
  std::shared_ptr<content::Bundle> content_ = std::make_shared<content::Bundle>();
};

TEST(BattleTiming, BothSidesKeepTheirRateWhateverTheTickAndThroughCheckpoints) {
  for (const int tick_ms : {10, 50, 200, 330, 1000}) {
    for (const int interval_ms : {30, 250, 333, 400, 1100}) {
      Duel duel(tick_ms, {Duration::of_ms(interval_ms)}, Duration::of_ms(interval_ms + 7));
      duel.step([&] { duel.deploy_at(0); });
      for (int elapsed_ms = 0; elapsed_ms < 5000; elapsed_ms += tick_ms) {
        ASSERT_EQ(duel.operator_attacks(), 1 + elapsed_ms / interval_ms) << tick_ms;
        ASSERT_EQ(duel.enemy_attacks(), 1 + elapsed_ms / (interval_ms + 7)) << tick_ms;
        duel.restore_from_checkpoint();
        duel.step();
      }
    }
  }
}

TEST(BattleTiming, AnEnemysSpareAttacksInATickGoToTheNextOperator) {
  Duel duel(200, {Duration{}}, Duration::of_ms(50));
  duel.step([&] {
    duel.deploy_at(0);
    duel.deploy_at(1);
  });
  duel.battle->operators.front().hp = 1;
  duel.step();
  ASSERT_EQ(duel.battle->operators.size(), 1U);
  EXPECT_EQ(duel.enemy_attacks(), 3);
}

// The operator returns on any cell, as either of two like kinds, at once or some ticks later.
TEST(BattleTiming, NoRhythmOfRedeployingAttacksSoonerThanStaying) {
  Random random{1};
  for (int round = 0; round < 200; ++round) {
    const int tick_ms = 10 * (1 + static_cast<int>(random.below(30)));
    const Duration interval = Duration::of_ms(20 + random.below(2000));
    Duel standing(tick_ms, {interval});
    Duel moving(tick_ms, {interval, interval});
    standing.step([&] { standing.deploy_at(0); });
    moving.step([&] { moving.deploy_at(0); });
    for (int tick = 0; tick < 60; ++tick) {
      standing.step();
      moving.step([&] {
        if (!moving.battle->operators.empty() && random.below(2) == 0) moving.withdraw();
        if (!moving.battle->operators.empty() || random.below(4) == 0) return;
        moving.deploy_at(static_cast<int>(random.below(4)), 1 + random.below(2));
      });
      moving.restore_from_checkpoint();
      ASSERT_LE(moving.operator_attacks(), standing.operator_attacks()) << "round " << round;
    }
  }
}

TEST(BattleTiming, AnotherOperatorDoesNotRemoveTheWaitOfAnOperatorThatReturns) {
  Duel duel(200, {Duration::of_ticks(10), Duration::of_ticks(10)});
  duel.step([&] { duel.deploy_at(0); });
  duel.step([&] {
    duel.withdraw();
    duel.deploy_at(1, 2);
    duel.deploy_at(0);
  });
  while (duel.battle->tick < 10) duel.step();
  EXPECT_EQ(duel.operator_attacks(), 1);
  duel.step();
  EXPECT_EQ(duel.operator_attacks(), 3);
}

TEST(BattleTiming, WithoutARetreatANewOperatorAttacksAtOnce) {
  Duel duel(200, {Duration::of_ticks(10)});
  duel.step([&] { duel.deploy_at(0); });
  duel.step([&] { duel.deploy_at(1); });
  EXPECT_EQ(duel.operator_attacks(), 2);
}

}  // namespace
}  // namespace troupe::battle

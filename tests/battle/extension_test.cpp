#include "troupe/battle.hpp"

#include <gtest/gtest.h>

#include "schema/battle.capnp.h"
#include "stage.hpp"
#include "troupe/rehearsal.hpp"

namespace troupe::test {
namespace {

using battle::Battle;

/// Its one input is an air strike on every enemy. Each death adds a medal to the rewards.
class AirStrikes : public battle::Extension {
 public:
  const char* play(Battle& battle, ObjectId /*player*/, capnp::AnyPointer::Reader) override {
    if (battle.enemies.empty()) return "noEnemy";
    for (battle::Enemy& enemy : battle.enemies) enemy.hp = 0;
    return nullptr;
  }

  void on_death(Battle& /*battle*/, battle::Event /*death*/) override { ++medals_; }

  void on_settlement(const Battle& /*battle*/, battle::Outcome& outcome) const override {
    outcome.rewards = {{"medal", medals_}};
  }

  void save(capnp::AnyPointer::Builder state) const override {
    state.initAs<wire::Amount>().setAmount(medals_);
  }

  void restore(const Battle& /*battle*/, capnp::AnyPointer::Reader state) override {
    medals_ = state.getAs<wire::Amount>().getAmount();
  }

 private:
  std::int64_t medals_ = 0;
};

/// Operators cannot be hurt, and each of their hits does `Damage`.
template <int Damage>
class FixedDamage : public battle::Extension {
 public:
  int on_enemy_damage(const Battle&, const battle::Enemy&, const battle::Operator&, int) override {
    return Damage;
  }
  int on_operator_damage(const Battle&, const battle::Operator&, const battle::Enemy&,
                         int) override {
    return 0;
  }
};

template <class Rules>
room::Effects::Settlement fight_waves(const std::function<void(rehearsal::Turn)>& play) {
  const auto kind = battle::kind({.make = [](const auto&) { return std::make_unique<Rules>(); }});
  const auto content = std::make_shared<content::Bundle>(sample_bundle());
  content->blueprints.at("waves").battle.cost = 10'000;
  content->blueprints.at("waves").battle.max_operators = 100;
  return rehearsal::rehearse({kind, content, "waves", play, 1, 5000}).effects.settlement.value();
}

TEST(BattleExtension, AddsAnInputAndChangesTheSettlement) {
  const auto settlement = fight_waves<AirStrikes>(
      [](rehearsal::Turn turn) { turn.input.initAs<wire::battle::Input>().initExtension(); });
  const auto enemies = std::ssize(sample_bundle().blueprints.at("waves").battle.arrivals);
  EXPECT_EQ(settlement.result, "win");
  EXPECT_EQ(settlement.rewards, (Amounts{{"medal", enemies}}));
}

TEST(BattleExtension, DecidesTheDamage) {
  const grid::Area map = sample_bundle().blueprints.at("waves").map->bounds();
  const auto deploy_anywhere = [&](rehearsal::Turn turn) {
    auto request = turn.input.initAs<wire::battle::Input>().initDeploy();
    request.setX(map.min.x + turn.random.below(map.width()));
    request.setY(map.min.y + turn.random.below(map.height()));
  };
  EXPECT_EQ(fight_waves<FixedDamage<0>>(deploy_anywhere).result, "lose");
  EXPECT_EQ(fight_waves<FixedDamage<100'000>>(deploy_anywhere).result, "win");
}

}  // namespace
}  // namespace troupe::test

#pragma once

#include "battle/battle.hpp"
#include "troupe/extension.hpp"

namespace troupe::battle {

/// A game's additions to a battle. Its end_tick comes after the attacks, and before the dead are
/// removed and the end is judged.
class Extension : public extension::Extension<Battle> {
 public:
  /// Both give the damage that the victim takes instead.
  virtual int on_enemy_damage(const Battle& /*battle*/, const Enemy& /*victim*/,
                              const Operator& /*by*/, int damage) {
    return damage;
  }
  virtual int on_operator_damage(const Battle& /*battle*/, const Operator& /*victim*/,
                                 const Enemy& /*by*/, int damage) {
    return damage;
  }

  /// For each `kill` and `fall` of the tick, once the dead are removed.
  virtual void on_death(Battle& /*battle*/, Event /*death*/) {}

  /// May change the result, the score and the rewards. Reports ask again.
  virtual void on_settlement(const Battle& /*battle*/, Outcome& /*outcome*/) const {}
};

using ExtensionPlan = extension::Plan<Extension>;

/// The kind "battle", extended. Add it to a registry in place of the plain one.
room::Kind kind(const ExtensionPlan& plan);

}  // namespace troupe::battle

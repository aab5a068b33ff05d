#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "troupe/extension.hpp"
#include "world/rules.hpp"

namespace troupe::world {

/// A game's additions to a world. Hooks that get a `World&` may call any function of rules.hpp
/// but those of the tick itself. Adding a creature invalidates references to the others.
class Extension : public extension::Extension<World> {
 public:
  /// Gives the damage that the victim takes instead, before its shields. `by` may have left.
  virtual std::int64_t on_damage(const World& /*world*/, Random& /*random*/,
                                 const Creature& /*victim*/, ObjectId /*by*/, std::int64_t damage) {
    return damage;
  }

  /// Later in the tick in which the victim took damage, after its shields.
  virtual void on_damaged(World& /*world*/, Creature& /*victim*/, ObjectId /*by*/,
                          std::int64_t /*damage*/) {}

  /// At a monster's death. May change who is paid what. Only players in the room are paid.
  virtual void on_rewards(const World& /*world*/, Random& /*random*/, const Creature& /*monster*/,
                          ObjectId /*killer*/, std::vector<room::Reward>& /*payouts*/) {}

  /// May change the figures that the content gives a player, as for a class or gear. It is asked
  /// before the player enters, at each new level or loadout, after a reload, and by update_figures.
  virtual void on_figures(const World& /*world*/, ObjectId /*player*/, Figures& /*figures*/) {}

  /// Later in the tick of the death, and before any respawn. foes_of() says who earned a kill.
  virtual void on_death(World& /*world*/, Creature& /*dead*/, ObjectId /*killer*/) {}

  /// Later in the tick in which a skill with an `effect` hit the victim, which may have died.
  virtual void on_effect(World& /*world*/, const combat::Skill& /*skill*/, ObjectId /*by*/,
                         Creature& /*victim*/) {}

  /// In each tick, for each living monster with a `behaviour` that is not stunned. Returns true if
  /// that was its turn, and false to let it look, chase and attack as well.
  virtual bool behave(World& /*world*/, std::string_view /*behaviour*/, Creature& /*monster*/) {
    return false;
  }
};

using ExtensionPlan = extension::Plan<Extension>;

/// What the content may name in the columns `effect` and `behaviour`.
struct ExtensionNames {
  std::set<std::string> effects;
  std::set<std::string> behaviours;
};

/// The kind "world", extended. Add it to a registry in place of the plain one.
room::Kind kind(const ExtensionPlan& plan, const ExtensionNames& names = {});

}  // namespace troupe::world

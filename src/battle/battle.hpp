#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "core/id_allocator.hpp"
#include "troupe/battle.hpp"

namespace troupe::battle {

/// The whole state of a battle: the part that extensions see, and the engine's own.
struct BattleImpl final : Battle {
  BattleImpl(content::SharedBundle bundle, const content::Blueprint& row, TickLength length);

  /// How long the waves waited for the first operator. Their times count from then.
  Tick waited = 0;
  /// The latest tick for which a retreating operator's next attack was due. New operators wait for
  /// it too, so that redeploying never attacks sooner.
  Tick redeployed_ready_at = 0;
  IdAllocator operator_ids;
  std::vector<std::uint32_t> schedule;  ///< Every enemy's number, in the order that they enter.
  std::uint32_t entered = 0;            ///< How many of `schedule` have entered.
  /// For each player whose loadout limits its operators, the kinds that it may deploy.
  std::map<ObjectId, std::vector<content::OperatorId>> allowed_operators;
  std::vector<Event> events;           ///< Those of this tick.
  std::vector<Extension*> extensions;  ///< The game's own rules: those in C++, then its script.

  Tick entry_tick(std::uint32_t number) const;

  /// Makes the level's enemy with that number, unhurt and at its position in this tick.
  Enemy make_enemy(std::uint32_t number) const;
};

/// Only BattleImpl can construct a Battle, so these casts are always right.
inline BattleImpl& impl(Battle& battle) {
  return static_cast<BattleImpl&>(battle);
}

inline const BattleImpl& impl(const Battle& battle) {
  return static_cast<const BattleImpl&>(battle);
}

/// A tick's inputs are applied between these two.
void begin_tick(BattleImpl& battle, Tick tick);
void end_tick(BattleImpl& battle);

/// The battle must be over.
Outcome outcome_of(const BattleImpl& battle);

}  // namespace troupe::battle

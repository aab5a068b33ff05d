#pragma once

#include <cstdint>

#include "troupe/world.hpp"

namespace troupe::world {

/// Something that happened in this tick. Frames, effects and reports are all made from these.
struct Event {
  /// `who` is the creature that the event is about. The comments name the other fields that are
  /// set.
  enum class Kind : std::uint8_t {
    enter,  ///< `cell`
    leave,
    step,         ///< `facing` and `cell`
    turn,         ///< `facing`
    state,        ///< `state`
    refused,      ///< `reason`. `amount` is the input sequence number.
    cast,         ///< `row` is the skill, `other` the target and `amount` the tick when it lands.
    miss,         ///< `row` is the skill.
    damage,       ///< `amount` and the `hp` that is left. `other` gets the credit.
    buff_damage,  ///< Like `damage`, but dealt by buffs.
    absorb,       ///< `amount` is what the shields took.
    heal,         ///< `amount` and the new `hp`.
    buff,         ///< `row` is the buff and `amount` its stacks.
    buff_end,     ///< `row` is the buff.
    die,          ///< `other` is the killer.
    respawn,      ///< `cell` and `hp`
    launch,       ///< `row` is the skill and `amount` the projectile's handle.
    fly,          ///< `who` is a projectile, `other` its owner and `cell` where it is now.
    vanish,       ///< `who` is a projectile that has ended.
    mana,         ///< Its mana was spent or refilled.
    level,        ///< `amount` is the new level.
    reward,       ///< `row` is the monster that died. `amount` is an index into the payouts.
    portal,       ///< `amount` is an index into the blueprint's portals.
    effect,       ///< `row` is a skill with an effect that hit it, and `other` the caster.
    aim_cell,     ///< Follows a `cast`. `cell` is where that will land.
    evade,        ///< A hit by `other` did nothing to this monster.
    reset,        ///< This monster gave up its fight.
    protect,
    unprotect,
    figures,  ///< Its stats or its team changed.
    placed,   ///< It was moved to `cell` without walking.
    values,   ///< The game's own values on it changed.
  };

  Kind kind{};
  Handle who = 0;
  ObjectId other{};
  std::uint32_t row = 0;
  grid::Direction facing{};
  State state{};
  grid::Cell cell;
  int hp = 0;
  std::int64_t amount = 0;
  const char* reason = nullptr;
};

}  // namespace troupe::world

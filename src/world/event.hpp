#pragma once

#include <cstdint>

#include "world/objects.hpp"

namespace troupe::world {

/// Something that happened in this tick. Frames, effects and reports are all made from these.
struct Event {
  /// With the fields that each one sets besides `who`.
  enum class Kind : std::uint8_t {
    enter,
    leave,
    step,      ///< facing, cell
    turn,      ///< facing
    state,     ///< state
    refused,   ///< reason; amount is the input's number
    cast,      ///< row is the skill; other is the target; amount is the tick when it lands
    miss,      ///< row is the skill
    damage,    ///< other gets the credit; amount, hp
    drain,     ///< The same, by buffs.
    absorb,    ///< amount
    heal,      ///< amount, hp
    buff,      ///< row is the buff; amount is its stacks
    buff_end,  ///< row is the buff
    die,       ///< other is the killer
    respawn,   ///< cell, hp
    launch,    ///< row is the skill; amount is the projectile's handle
    fly,       ///< who is a projectile; other is its owner; cell
    vanish,    ///< who is a projectile
    mana,      ///< It was spent or refilled.
    level,     ///< amount is the new level
    reward,    ///< row is the monster that died; amount is an index into the world's payouts
    passage,   ///< amount is an index into the blueprint's portals
    effect,    ///< row is a skill with an effect; other cast it
    aim_cell,  ///< Follows a cast; cell is where it will land.
    evade,     ///< A blow did nothing to this monster; other dealt it.
    reset,     ///< This monster gave up its fight.
    protect,
    unprotect,
    figures,  ///< Its figures or its team changed.
    placed,   ///< cell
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

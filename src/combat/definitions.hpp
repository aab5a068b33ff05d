#pragma once

#include <cstdint>
#include <string>

#include "core/time.hpp"

namespace troupe::combat {

/// Ids come from content and run from 1 to 2,000,000,000. 0 means none.
using SkillId = std::uint32_t;
using BuffId = std::uint32_t;

enum class SkillKind : std::uint8_t { target, melee, projectile, area };

/// What an area skill is centred on: a creature, wherever it goes, or a cell fixed at the cast.
enum class AimMode : std::uint8_t { creature, cell };

/// Whom a skill may land on.
struct Targets {
  bool enemies = true;
  bool allies = true;
  bool self = true;
};

struct Skill {
  SkillId id = 0;
  std::string name;
  SkillKind kind = SkillKind::target;
  double range = 0;
  Duration cast;
  Duration cooldown;
  Duration gcd;
  int damage = 0;
  int heal = 0;
  BuffId buff = 0;
  double speed = 0;
  double radius = 0;
  int mana = 0;
  Targets hits;
  bool line_of_sight = false;  ///< Walls between the caster and the target block it.
  std::string effect;          ///< Names what a game's extension does on each hit.
  AimMode aim = AimMode::creature;
  int threat = 0;  ///< Added to the threat that its damage gives.
  Duration taunt;  ///< How long a monster that it hits must attack the caster.
};

enum class BuffPolicy : std::uint8_t { refresh, stack };

/// `dot`, `hot`, `slow`, `shield` and `attack` count once per stack.
struct Buff {
  BuffId id = 0;
  std::string name;
  Duration duration;
  BuffPolicy policy = BuffPolicy::refresh;
  int max_stacks = 1;
  int dot = 0;
  int hot = 0;
  Duration period;  ///< Between payments of `dot` and `hot`. At least one tick.
  bool stun = false;
  int slow = 0;    ///< Percent of speed lost.
  int shield = 0;  ///< Damage absorbed.
  int attack = 0;  ///< Added to the bearer's attack. May be negative.
};

}  // namespace troupe::combat

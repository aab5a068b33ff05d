#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "combat/definitions.hpp"
#include "content/blueprint.hpp"

namespace troupe::content {

struct Monster {
  MonsterId id = 0;
  std::string name;
  int level = 1;
  int hp = 100;
  int attack = 0;
  double speed = 5;
  combat::SkillId skill = 1;
  int search = 10;
  int chase = 20;
  int reach = 1;
  Duration respawn;
  Amounts rewards;          ///< Paid to the player who kills it.
  bool retaliates = false;  ///< Turns on whoever hits it.
  bool walks_home = false;  ///< Returns to where it entered when it gives up.
  std::string behaviour;    ///< Names what a game's extension makes it do.
};

/// The figures of a player who has at least `exp`.
struct Level {
  int level = 1;
  std::int64_t exp = 0;
  int hp = 1;
  int attack = 0;
  double speed = 0;
  int mana = 0;
  double mana_regen = 0;  ///< Per second.
  std::vector<combat::SkillId> skills;
};

/// Where an operator reaches: all round it, the half that it faces, or straight ahead.
enum class RangeShape : std::uint8_t { circle, front, line };

struct Operator {
  OperatorId id = 0;
  std::string name;
  int hp = 100;
  int cost = 0;
  int damage = 0;
  double range = 0;
  RangeShape shape = RangeShape::circle;
  Duration interval;  ///< Between attacks. At least one tick.
  int refund = 0;     ///< Percent of its cost that a retreat returns.
};

struct Enemy {
  EnemyId id = 0;
  std::string name;
  int hp = 100;
  double speed = 1;
  int damage = 0;  ///< To the nearest operator within `range`.
  double range = 0;
  Duration interval;
};

/// One version of a game's content. Every reference in it has been checked.
struct Bundle {
  std::string hash;  ///< Names the files that it was loaded from.
  std::map<combat::SkillId, combat::Skill> skills;
  std::map<combat::BuffId, combat::Buff> buffs;
  std::map<MonsterId, Monster> monsters;
  std::vector<Level> levels;  ///< By rising `exp`, from 0.
  std::map<OperatorId, Operator> operators;
  std::map<EnemyId, Enemy> enemies;
  std::map<std::string, Blueprint, std::less<>> blueprints;

  /// The highest level that `exp` reaches, or null if there are no levels.
  const Level* level_for(std::int64_t exp) const {
    const Level* reached = nullptr;
    for (const Level& level : levels) {
      if (reached != nullptr && level.exp > exp) break;
      reached = &level;
    }
    return reached;
  }
};

using SharedBundle = std::shared_ptr<const Bundle>;

}  // namespace troupe::content

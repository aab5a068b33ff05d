#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "combat/definitions.hpp"
#include "content/blueprint.hpp"
#include "lua/library.hpp"
#include "value/value.hpp"

namespace troupe::content {

/// Whom a monster casts a skill on: its target, itself, or any of its foes in range.
enum class CastOn : std::uint8_t { target, self, random };

/// A skill that a monster casts whenever it is ready and all of these conditions hold.
struct MonsterSkill {
  combat::SkillId skill = 0;
  int hp_below = 100;  ///< The monster has at most this percentage of its hp,
  int hp_above = 0;    ///< and more than this one.
  Duration after;      ///< The fight has lasted so long.
  bool once = false;   ///< It has not been cast in this fight.
  CastOn on = CastOn::target;
};

/// Who gets a monster's rewards: all by the damage that they dealt, who dealt most, or the killer.
enum class RewardSharing : std::uint8_t { damage, most_damage, last_hit };

struct Monster {
  static constexpr std::size_t max_skills = 32;
  static constexpr std::uint32_t full_chance = 1'000'000;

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
  Amounts rewards;
  bool retaliates = true;  ///< Keeps threat, and so turns on those who hit it.
  bool walks_home = true;  ///< Goes home after every fight, not only when drawn too far.
  std::string behaviour;   ///< Names what a game's extension makes it do.
  std::vector<std::uint32_t> chances;  ///< Of each reward, out of `certain`. Empty if all are.
  RewardSharing share = RewardSharing::damage;
  std::optional<int> leash;  ///< How far from home it fights. By default, `chase`.
  int patience = 4;          ///< The steps that it may lose in a chase before it evades blows.
  int threat_margin = 25;    ///< The percentage by which its target's threat must be exceeded.
  int heal_threat = 50;      ///< The percentage of healing that counts as threat.
  int calls = 0;             ///< How far its call for help carries.
  std::string pack;          ///< Monsters of one pack answer each other, whatever their groups.
  std::vector<MonsterSkill> skills;  ///< Tried in this order, before `skill`.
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

  friend bool operator==(const Level&, const Level&) = default;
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

/// A table as a game's own rules read it: each row is a map from its columns' names.
struct GameTable {
  struct Row {
    troupe::Value key;  ///< Its id or name, or nil if the table has no key.
    troupe::Value fields;
  };

  std::vector<Row> rows;  ///< In the file's order.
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

  lua::Library scripts;

  /// The game's own tables and the built-in ones, with the game's own columns, by name.
  std::map<std::string, GameTable, std::less<>> tables;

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

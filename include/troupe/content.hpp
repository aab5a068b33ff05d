#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "lua/library.hpp"
#include "troupe/combat.hpp"
#include "troupe/core.hpp"
#include "troupe/grid.hpp"
#include "troupe/value.hpp"

namespace troupe::content {

using MonsterId = std::uint32_t;
using OperatorId = std::uint32_t;
using EnemyId = std::uint32_t;

/// Where a creature enters a world: a random free cell of `areas` if there are any, else the free
/// cell nearest to `cell`. "Anywhere" is one area with the map's bounds.
struct Spawn {
  grid::Cell cell;
  std::vector<grid::Area> areas;
};

/// Monsters that a world starts with. They return where they first stood, or by `spawn` again.
struct MonsterGroup {
  MonsterId monster = 0;
  int count = 1;
  Spawn spawn;
  bool respawn_anew = false;
};

/// A player who steps into `area` is sent to the room called `destination`.
struct Portal {
  grid::Area area;
  std::string destination;
  std::optional<grid::Cell> arrival;  ///< Without one, the destination's spawn.
};

struct WorldLayout {
  Spawn spawn;
  Duration respawn;  ///< For players.
  std::vector<MonsterGroup> monsters;
  std::vector<Portal> portals;
  std::vector<combat::SkillId> skills;  ///< If any, players know these here, whatever their level.
  std::optional<int> player_hp;         ///< If set, these replace the figures of a player's level.
  std::optional<int> player_attack;
  bool pvp = true;  ///< Players are each other's enemies. Otherwise they are allies.
  int view = 0;     ///< The side of an interest cell; players see 3 x 3 of them. 0 shows all.
  int teams = 0;    ///< How many sides the players are dealt into. With 0, each is on its own.
  Duration protection = Duration::of_ms(3000);  ///< From harm, after a respawn.
  Duration combat = Duration::of_ms(5000);      ///< How long a blow keeps a player from leaving.
};

struct Point {
  double x = 0;
  double y = 0;
};

/// One enemy of a battle. Waves are flattened into these, in the order listed.
struct EnemyArrival {
  Duration at;
  EnemyId enemy = 0;
  std::size_t path = 0;  ///< An index into `paths`.
};

struct BattleLayout {
  std::vector<int> deploy_rows;  ///< Operators stand on the floor cells of these rows.
  std::vector<std::vector<Point>> paths;
  std::vector<EnemyArrival> arrivals;
  std::vector<OperatorId> operators;  ///< The kinds on offer. The first is the default.
  int base_hp = 1;
  int cost = 0;
  double cost_regen = 0;  ///< Per second, up to `max_cost`.
  int max_cost = 99;
  int max_operators = 1;
  std::int64_t score = 0;
  Amounts rewards;
  Duration wait;  ///< The waves wait at most this long for the first operator.
};

/// A row of the room list: what a room is made from. Its kind reads the layout that it needs.
struct Blueprint {
  std::string name;
  std::string kind;
  int tick_ms = 50;
  int tick_hz = 0;  ///< If it is not 0, it is the exact rate, and `tick_ms` is rounded.
  int capacity = 1;
  bool is_private = false;    ///< Unlisted, and open only to its creator and that one's party.
  bool needs_ticket = false;  ///< From the game's backend, for each entry.
  bool needs_portal = false;  ///< Only a portal, the game's rules or its backend send players here.
  bool allows_copies = true;  ///< A client may open a room of its own beside the shared ones.

  /// An empty shared room stays open this long, so that a new one has no monster sooner.
  Duration keep_open;

  std::string script;  ///< Its name in the bundle's `scripts`, or empty.

  std::shared_ptr<const grid::Map> map;  ///< A scripted room or a service may have none.
  WorldLayout world;
  BattleLayout battle;

  TickLength tick_length() const { return {tick_ms, tick_hz}; }
};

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

/// Every problem of some content, each as `file:line: column: what is wrong`. what() has them all.
class InvalidContent : public std::runtime_error {
 public:
  explicit InvalidContent(std::vector<std::string> problems);
  const std::vector<std::string>& problems() const { return problems_; }

 private:
  std::vector<std::string> problems_;
};

struct LoadedContent {
  SharedBundle bundle;
  Bytes archive;  ///< The files that were read. The bundle's hash is hash_of(archive).
};

/// Reads and checks a content folder, whose rooms must be of the given kinds. Throws Invalid.
LoadedContent load_folder(const std::filesystem::path& folder,
                          const std::vector<std::string>& kinds);

}  // namespace troupe::content

#pragma once

// A game's content after it has been loaded and checked. Most fields have the name of a column, and
// docs/reference/content.md describes those columns.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "troupe/combat.hpp"
#include "troupe/core.hpp"
#include "troupe/grid.hpp"
#include "troupe/value.hpp"

namespace troupe::lua {
struct Library;
}

namespace troupe::content {

using MonsterId = std::uint32_t;
using OperatorId = std::uint32_t;
using EnemyId = std::uint32_t;

/// Where a creature enters a world. If there are `areas`, it takes a random free cell in them.
/// Otherwise it takes the free cell nearest to `cell`. `anywhere` is one area as large as the map.
struct Spawn {
  grid::Cell cell;
  std::vector<grid::Area> areas;
};

/// Monsters that a world starts with: a row of spawns.csv, or a monster object in a map.
struct MonsterGroup {
  MonsterId monster = 0;
  int count = 1;
  Spawn spawn;
  bool respawn_anew = false;  ///< Each respawns by `spawn` again, and not where it first stood.
};

/// A player who steps into `area` is sent to the room called `destination`.
struct Portal {
  grid::Area area;
  std::string destination;
  std::optional<grid::Cell> arrival;  ///< If not set, the player arrives at that room's spawn.
};

/// The part of a blueprint that describes a world.
struct WorldLayout {
  Spawn spawn;       ///< Where players enter.
  Duration respawn;  ///< How long a player stays dead.
  std::vector<MonsterGroup> monsters;
  std::vector<Portal> portals;

  // Where these are given, every player has them in place of the stats of its level.
  std::vector<combat::SkillId> skills;
  std::optional<int> player_hp;
  std::optional<int> player_attack;

  bool pvp = true;  ///< Whether players are each other's enemies. Otherwise they are allies.
  int view = 0;     ///< The width of a zone for grid::Interest. With 0, players see the whole room.
  int teams = 0;    ///< How many teams the players are divided into, or 0 for no teams.
  Duration protection = Duration::of_ms(3000);  ///< How long a player is safe after a respawn.
  Duration combat = Duration::of_ms(5000);      ///< How long after a hit a player cannot leave.
};

/// A position in a battle, in cells. Enemies move smoothly, so it has fractions.
struct Point {
  double x = 0;
  double y = 0;
};

/// One enemy that enters a battle. A row of waves.csv gives as many of these as its `count`.
struct EnemyArrival {
  Duration at;
  EnemyId enemy = 0;
  std::size_t path = 0;  ///< An index into BattleLayout::paths.
};

/// The part of a blueprint that describes a battle: its rows of battles.csv and waves.csv.
struct BattleLayout {
  std::vector<int> deploy_rows;  ///< Operators may stand on the floor cells that have these y.
  std::vector<std::vector<Point>> paths;
  std::vector<EnemyArrival> arrivals;  ///< In the order of the rows.
  std::vector<OperatorId> operators;   ///< Those that players may deploy. The first is the default.
  int base_hp = 1;
  int cost = 0;           ///< The cost that players can spend at the start.
  double cost_regen = 0;  ///< The cost gained each second, up to `max_cost`.
  int max_cost = 99;
  int max_operators = 1;
  std::int64_t score = 0;  ///< For a win.
  Amounts rewards;         ///< For a win.
  Duration wait;           ///< The waves wait at most this long for the first operator.
};

/// What rooms are made from: a row of rooms.csv, with all that other tables add to it.
struct Blueprint {
  std::string name;
  std::string kind;
  int tick_ms = 50;
  int tick_hz = 0;  ///< If this is not 0, it is the exact rate, and `tick_ms` is rounded.
  int capacity = 1;
  bool is_private = false;    ///< The room is unlisted. Only its creator's party may enter.
  bool needs_ticket = false;  ///< Each entry needs a ticket from the game's backend.
  bool needs_portal = false;  ///< Only a portal, the game's rules or its backend send players here.
  bool allows_copies = true;  ///< A client may open a room of its own beside the shared ones.

  /// An empty shared room stays open at least this long. Otherwise players could make its monsters
  /// return early, by leaving and opening a new room.
  Duration keep_open;

  std::string script;  ///< The name by which `require` finds the room's script, or empty.

  std::shared_ptr<const grid::Map> map;  ///< May be null for a scripted room or a service.
  WorldLayout world;
  BattleLayout battle;

  TickLength tick_length() const { return {tick_ms, tick_hz}; }
};

/// Whom a monster casts a skill on: its target, itself, or a random enemy in range.
enum class CastOn : std::uint8_t { target, self, random };

/// A row of monster_skills.csv. The monster casts the skill whenever the skill is ready and all of
/// the conditions hold.
struct MonsterSkill {
  combat::SkillId skill = 0;
  int hp_below = 100;  ///< The monster has at most this percentage of its hp.
  int hp_above = 0;    ///< It has more than this percentage.
  Duration after;      ///< The fight has lasted at least this long.
  bool once = false;   ///< If true, the skill has not been cast yet in this fight.
  CastOn on = CastOn::target;
};

/// Who gets a monster's rewards: everyone in proportion to the damage that they dealt, the player
/// who dealt the most, or the player who dealt the last hit.
enum class RewardSharing : std::uint8_t { damage, most_damage, last_hit };

/// A row of monsters.csv.
struct Monster {
  static constexpr std::size_t max_skills = 32;
  static constexpr std::uint32_t full_chance = 1'000'000;

  MonsterId id = 0;
  std::string name;
  int level = 1;
  int hp = 100;
  int attack = 0;
  double speed = 5;  ///< In cells a second.
  combat::SkillId skill = 1;
  int search = 10;  ///< How near a player must be to be noticed.
  int chase = 20;   ///< How near a player must be to be followed.
  int reach = 1;    ///< How near a player must be to be attacked.
  Duration respawn;
  Amounts rewards;
  bool retaliates = true;  ///< It tracks threat, and so it attacks those who hit it.
  bool walks_home = true;  ///< It goes home after every fight, and not only when it is too far out.
  std::string behaviour;   ///< The name of a behaviour that an extension or a script provides.

  /// The chance of each reward, out of `full_chance`. It is empty if every reward is certain.
  std::vector<std::uint32_t> chances;

  RewardSharing share = RewardSharing::damage;
  std::optional<int> leash;  ///< How far from home it fights. If not set, `chase` applies.
  int patience = 4;          ///< How many steps it may fall behind in a chase before it evades.
  int threat_margin = 25;    ///< The percentage by which a new target must lead in threat.
  int heal_threat = 50;      ///< The percentage of healing that counts as threat.
  int calls = 0;             ///< How far away other monsters hear its call for help.
  std::string pack;          ///< Monsters of one pack answer each other's calls, across groups.
  std::vector<MonsterSkill> skills;  ///< It tries these in order, and then `skill`.
};

/// A row of levels.csv: the stats of a player who has at least `exp` experience.
struct Level {
  int level = 1;
  std::int64_t exp = 0;
  int hp = 1;
  int attack = 0;
  double speed = 0;  ///< In cells a second.
  int mana = 0;
  double mana_regen = 0;  ///< The mana gained each second.
  std::vector<combat::SkillId> skills;

  friend bool operator==(const Level&, const Level&) = default;
};

/// The shape of an operator's range: a full circle, the half that it faces, or a line ahead of it.
enum class RangeShape : std::uint8_t { circle, front, line };

/// A row of operators.csv: a unit that a player deploys in a battle.
struct Operator {
  OperatorId id = 0;
  std::string name;
  int hp = 100;
  int cost = 0;
  int damage = 0;
  double range = 0;
  RangeShape shape = RangeShape::circle;
  Duration interval;  ///< The time between attacks. 0 means one tick.
  int refund = 0;     ///< The percentage of its cost that a retreat returns.
};

/// A row of enemies.csv: a unit that walks along a battle's path.
struct Enemy {
  EnemyId id = 0;
  std::string name;
  int hp = 100;
  double speed = 1;  ///< In cells a second.
  int damage = 0;    ///< It attacks the nearest operator within `range`.
  double range = 0;
  Duration interval;  ///< The time between attacks. 0 means one tick.
};

/// A table in a general form, for a game's own rules.
struct GameTable {
  struct Row {
    Value key;     ///< The row's id or name, or nil if the table has no key.
    Value fields;  ///< A map from the name of each column to the row's value.
  };

  std::vector<Row> rows;  ///< In the order of the file.
};

/// The scripts of content that has none.
std::shared_ptr<const lua::Library> no_scripts();

/// One version of a game's content. Every reference between its rows has been checked.
struct Bundle {
  std::string hash;  ///< Identifies this version. It is the SHA-256 of the content's archive.
  std::map<combat::SkillId, combat::Skill> skills;
  std::map<combat::BuffId, combat::Buff> buffs;
  std::map<MonsterId, Monster> monsters;
  std::vector<Level> levels;  ///< Sorted by `exp`, which starts at 0.
  std::map<OperatorId, Operator> operators;
  std::map<EnemyId, Enemy> enemies;
  std::map<std::string, Blueprint, std::less<>> blueprints;

  /// The compiled scripts, which only the engine reads. It is never null.
  std::shared_ptr<const lua::Library> scripts = no_scripts();

  /// All tables by name: the game's own, and the built-in ones with any columns that the game adds.
  /// It is filled only if the content has at least one script.
  std::map<std::string, GameTable, std::less<>> tables;

  /// The highest level that `exp` reaches, or null if the content has no levels.
  const Level* level_for(std::int64_t exp) const;
};

using SharedBundle = std::shared_ptr<const Bundle>;

/// Thrown for content that has problems. Each problem reads `file:line: column: what is wrong`, and
/// what() lists them all.
class InvalidContent : public std::runtime_error {
 public:
  explicit InvalidContent(std::vector<std::string> problems);
  const std::vector<std::string>& problems() const { return problems_; }

 private:
  std::vector<std::string> problems_;
};

struct LoadedContent {
  SharedBundle bundle;
  Bytes archive;  ///< All the files that were read, in the form in which a cluster stores them.
};

/// Reads and checks a content folder. Each room must be of one of the `kinds`, unless that list is
/// empty. Throws InvalidContent.
LoadedContent load_folder(const std::filesystem::path& folder,
                          const std::vector<std::string>& kinds);

}  // namespace troupe::content

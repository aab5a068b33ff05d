#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "combat/definitions.hpp"
#include "core/amount.hpp"
#include "core/time.hpp"
#include "grid/map.hpp"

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

}  // namespace troupe::content

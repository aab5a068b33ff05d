#pragma once

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "troupe/combat.hpp"
#include "troupe/content.hpp"
#include "world/pace.hpp"
#include "world/pool.hpp"

namespace troupe::world {

enum class State : std::uint8_t { idle, moving, skill, dead };

/// Names a creature until it dies or leaves, and nobody after that.
struct Life {
  Handle handle = 0;
  std::uint64_t number = 0;
};

struct Move {
  grid::Direction direction{};
  bool is_late = false;     ///< A failure held it up, or held up a move that it waits behind.
  std::uint32_t input = 0;  ///< The number that a refusal names.
};

/// How many of a player's moves may wait for their step: as a rule, and if they are late.
inline constexpr std::size_t max_waiting_moves = 2;
inline constexpr std::size_t max_late_moves = 256;

/// What a creature had at the tick when it last spent or refilled.
struct Mana {
  double amount = 0;
  Tick at = 0;
};

/// A player in a monster's threat table.
struct Foe {
  ObjectId player{};
  std::uint32_t life = 0;  ///< The low bits of the life that `threat` is against. 0 once given up.
  std::uint32_t threat = 0;
  std::uint32_t damage = 0;  ///< The hp that it has taken from the monster, over all its lives.
};

/// What a monster forgets when it resets or dies, along with its foes.
struct Fight {
  Tick since = 0;
  Tick taunted_until = 0;
  Tick rests_until = 0;           ///< It stands still after landing a blow.
  std::uint32_t skills_cast = 0;  ///< A bit for each row of its skills that is cast only once.
  int leash = 0;                  ///< Replaces the row's if it is longer.
  int steps_lost = 0;             ///< Since its last blow. Beyond the row's patience, it evades.
  int steps_taken = 0;            ///< After this target, since its last blow.
  int distance = 0;               ///< To the target after the last step, or 0 if there was none.
  bool is_provoked = false;       ///< It has been hit or called, and has not merely seen someone.
  bool has_struck = false;
  // These four also count from its last blow.
  int steps_round = 0;        ///< Excused steps that it lost by walking round creatures.
  int steps_hindered = 0;     ///< Excused steps that it lost to a stun or a slow.
  Tick excused_until = 0;     ///< When its first stun or slow ends, or 0 if there was none.
  std::int64_t way_lost = 0;  ///< To stuns and slows, short of a whole step. In Pace's units.

  friend bool operator==(const Fight&, const Fight&) = default;
};

/// What only a monster has.
struct Mind {
  const content::Monster* row = nullptr;
  std::uint32_t group = UINT32_MAX;  ///< An index into the blueprint's groups, if it is of one.
  grid::Cell home;
  int strayed = 0;  ///< Its way home has at most so many steps.
  Life target;
  Tick next_look = 0;
  bool is_returning = false;  ///< It has reset, and evades every blow until it is home.
  bool is_summoned = false;   ///< It leaves the room soon after its death, and never respawns.
  int paces_barred = 0;       ///< Those of its return that brought it no nearer.
  Fight fight;
  std::vector<Foe> foes;  ///< In the order that they joined the fight.
};

/// Level, maximum hp and mana, attack, speed and skills.
using Figures = content::Level;

/// A player's skills, if the game's backend has chosen them.
using ChosenSkills = std::optional<std::vector<combat::SkillId>>;

struct Creature {
  ObjectId id{};
  Handle handle = 0;
  grid::Direction facing = grid::Direction::down;
  State state = State::dead;
  grid::Cell cell;
  int hp = 0;
  std::uint64_t life = 0;    ///< Unique in the room, and 0 while it is off the map.
  Tick protected_until = 0;  ///< After a player's respawn. 0 once that has ended.
  Tick in_combat_until = 0;
  Tick queued_since = 0;  ///< When a player first had to wait behind a walker, or 0.
  Tick queued_at = 0;     ///< When it last had to.
  combat::BuffSet buffs;
  boost::container::small_vector<Move, max_waiting_moves> waiting;
  Pace pace;
  combat::Cooldowns cooldowns;
  Mana mana;
  int casts_pending = 0;
  int projectiles_flying = 0;
  std::uint8_t team = 0;         ///< From 1, or 0 for none.
  grid::Direction heading{};     ///< Of a player's last own step, or wait behind a walker.
  bool has_own_figures = false;  ///< An extension has changed what the content gives it.
  std::int64_t exp = 0;
  ChosenSkills chosen_skills;
  Figures figures;
  Mind mind;
  std::string name;
  std::string display_name;  ///< Empty if it has none.

  bool is_alive() const { return life != 0; }
  bool is_player() const { return type_of(id) == ObjectType::player; }
  bool is_protected() const { return protected_until != 0; }
  Life this_life() const { return {handle, life}; }
};

struct PendingCast {
  Life caster;
  Life target;
  const combat::Skill* skill = nullptr;
  Tick lands_at = 0;
  std::optional<grid::Cell> cell;  ///< Where it lands, if it aims at a cell.
};

/// A skill on its way to a creature.
struct Blow {
  ObjectId by{};
  const combat::Skill* skill = nullptr;
  std::int64_t damage = 0;
};

struct Projectile {
  ObjectId id{};
  Handle handle = 0;
  grid::Direction facing{};
  grid::Cell cell;
  int advances_left = 0;  ///< 0 once it has ended.
  Pace pace;
  Blow blow;
};

/// Hp that one player gave another, or itself, in combat.
struct Healing {
  ObjectId healed{};
  ObjectId healer{};
  std::int64_t amount = 0;
};

/// What an entrant had above the maximum that the content gives it here.
struct ExtraHp {
  Handle player = 0;
  int hp = 0;
  int max_hp = 0;
};

struct Corpse {
  Handle handle = 0;
  Tick respawn_at = 0;
};

/// What the store has for a player.
struct Account {
  Value data;
  Amounts balances;
  bool is_disconnected = false;

  friend bool operator==(const Account&, const Account&) = default;
};

}  // namespace troupe::world

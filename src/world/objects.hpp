#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <optional>
#include <vector>

#include "troupe/world.hpp"
#include "world/step_timer.hpp"

/// The creatures, casts and projectiles that a world holds.
namespace troupe::world {

/// Refers to a creature until it dies or leaves. After that it refers to nobody, even if the
/// creature respawns or its handle is used again.
struct CreatureRef {
  Handle handle = 0;
  std::uint64_t life = 0;
};

/// A player's request to take one step.
struct Move {
  grid::Direction direction{};
  bool is_late = false;     ///< A failure delayed it, or delayed a move that it waits behind.
  std::uint32_t input = 0;  ///< The input sequence number that a refusal names.
};

/// How many of a player's moves may wait for their step: normally, and if they are late.
inline constexpr std::size_t max_waiting_moves = 2;
inline constexpr std::size_t max_late_moves = 256;

/// A creature's mana at the tick when it last changed. Regeneration since then is worked out when
/// the mana is read, so it costs nothing per tick.
struct Mana {
  double amount = 0;
  Tick at = 0;
};

/// A monster's current fight. It is cleared when the monster resets or dies.
///
/// Players must not be able to kill a monster that never gets to hit them. So a hurt monster counts
/// the steps that it "loses", which are those that bring it no nearer to its target. With more lost
/// steps than its row's `patience`, it evades all damage until it lands a hit. Some lost steps are
/// "excused", because ordinary fights have them. docs/reference/rules.md lists every case.
struct Fight {
  Tick since = 0;
  Tick taunted_until = 0;
  Tick rests_until = 0;           ///< It stands still for a moment after it lands a hit.
  std::uint32_t skills_cast = 0;  ///< One bit for each `once` skill that it has cast.
  int leash = 0;                  ///< Replaces the row's leash if it is longer.
  bool is_provoked = false;       ///< It was hit or called, and did not merely see a player.
  bool has_hit = false;           ///< It has landed a hit in this fight.

  // The rest starts again from 0 with each hit that it lands.
  int steps_lost = 0;
  int steps_taken = 0;             ///< In pursuit of its current target.
  int distance = 0;                ///< To the target after its last step, or 0 if it took none.
  int excused_detour_steps = 0;    ///< Lost by walking round creatures.
  int excused_slow_steps = 0;      ///< Lost to its first stun or slow.
  Tick excused_until = 0;          ///< When that stun or slow ends, or 0 if there was none.
  std::int64_t distance_lost = 0;  ///< The part of a step lost to slows, in StepTimer's units.

  friend bool operator==(const Fight&, const Fight&) = default;
};

/// What a monster remembers in order to decide its next action.
struct MonsterAi {
  /// An index into the blueprint's monster groups. A monster that a game's own rules added has
  /// none.
  std::uint32_t group = UINT32_MAX;
  grid::Cell home;
  int steps_from_home = 0;  ///< An upper bound, which limits the search for the path home.
  CreatureRef target;
  Tick next_search_at = 0;    ///< When an idle monster next looks for a player.
  bool is_returning = false;  ///< It has reset, and evades every hit until it is home.
  int blocked_steps = 0;      ///< The steps of its return that brought it no nearer to home.
  Fight fight;
  std::vector<ThreatEntry> threat_table;  ///< In the order that the players joined the fight.
};

/// A player's skills, if the game's backend has chosen them.
using ChosenSkills = std::optional<std::vector<combat::SkillId>>;

/// A creature with the fields that only the engine uses. Every tick reads the last fields of
/// Creature and the first ones here, so they are kept next to each other in memory.
struct CreatureImpl : Creature {
  std::uint64_t life = 0;  ///< A new number for each life in the room. It is 0 while dead.
  boost::container::small_vector<Move, max_waiting_moves> waiting_moves;
  StepTimer step_timer;
  Tick queued_since = 0;  ///< When a player began to wait behind another who walks ahead, or 0.
  Tick queued_at = 0;     ///< When it last had to wait there.
  Mana mana;
  int casts_pending = 0;
  int projectiles_flying = 0;
  grid::Direction heading{};        ///< The direction in which a player last stepped or waited.
  bool has_custom_figures = false;  ///< set_figures() has changed its stats.
  ChosenSkills chosen_skills;
  MonsterAi ai;  ///< Unused for a player.

  CreatureRef ref() const { return {handle, life}; }
};

/// A cast that was accepted and has not landed yet.
struct PendingCast {
  CreatureRef caster;
  CreatureRef target;
  const combat::Skill* skill = nullptr;
  Tick lands_at = 0;
  std::optional<grid::Cell> cell;  ///< Where it lands, if it aims at a cell.
};

/// What a cast does to each creature that it reaches. The damage includes the caster's attack.
struct SkillHit {
  ObjectId by{};
  const combat::Skill* skill = nullptr;
  std::int64_t damage = 0;
};

/// A skill that flies in a straight line, one cell at a time.
struct Projectile {
  ObjectId id{};
  Handle handle = 0;
  grid::Direction facing{};
  grid::Cell cell;
  int advances_left = 0;  ///< 0 once it has ended.
  StepTimer step_timer;
  SkillHit hit;
};

/// Hp that one player gave to another or to itself. It becomes threat at the end of the tick.
struct Healing {
  ObjectId healed{};
  ObjectId healer{};
  std::int64_t amount = 0;
};

/// The hp and maximum hp that an entering player had in its last room, beyond its maximum here. It
/// gets that hp back if set_figures() raises its maximum again in the same tick.
struct ExtraHp {
  Handle player = 0;
  int hp = 0;
  int max_hp = 0;
};

/// A dead creature that waits to respawn.
struct Corpse {
  Handle handle = 0;
  Tick respawn_at = 0;
};

/// What a script would need to know about a player's account.
struct AccountCopy {
  Value data;
  Amounts balances;
  bool is_disconnected = false;

  friend bool operator==(const AccountCopy&, const AccountCopy&) = default;
};

}  // namespace troupe::world

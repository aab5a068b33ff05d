#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "troupe/core.hpp"

/// The rules for skills, cooldowns and buffs. The built-in world uses them, and so can any kind.
namespace troupe::combat {

/// A point on a map. One unit is one cell.
struct Position {
  double x = 0;
  double y = 0;
};

/// Numbers this close count as equal, so that 0.1 + 0.2 is within a range of 0.3.
inline constexpr double tolerance = 1e-9;

constexpr double distance_squared(Position a, Position b) {
  return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

/// Whether the straight-line distance is at most `range`.
constexpr bool within(double range, Position a, Position b) {
  return distance_squared(a, b) <= (range + tolerance) * (range + tolerance);
}

/// Ids come from content and run from 1 to 2,000,000,000. 0 means none.
using SkillId = std::uint32_t;
using BuffId = std::uint32_t;

/// What a skill lands on: the named creature, whoever is in front of the caster, the first creature
/// in a projectile's path, or everyone in an area.
enum class SkillKind : std::uint8_t { target, melee, projectile, area };

/// What an area skill is centred on: a creature, wherever it goes, or a cell fixed at the cast.
enum class AimMode : std::uint8_t { creature, cell };

/// The creatures that a skill may land on.
struct Targets {
  bool enemies = true;
  bool allies = true;
  bool self = true;
};

/// A row of skills.csv. docs/reference/content.md explains each column.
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

/// Applying a buff again restarts its duration. With `stack`, it also adds a stack.
enum class BuffPolicy : std::uint8_t { refresh, stack };

/// A row of buffs.csv. `dot` and `hot` are the damage and the healing of each period. They count
/// once for each stack, and so do `slow`, `shield` and `attack`.
struct Buff {
  BuffId id = 0;
  std::string name;
  Duration duration;
  BuffPolicy policy = BuffPolicy::refresh;
  int max_stacks = 1;
  int dot = 0;
  int hot = 0;
  Duration period;  ///< The time between two applications of `dot` and `hot`.
  bool stun = false;
  int slow = 0;    ///< Percent of speed lost.
  int shield = 0;  ///< Damage absorbed.
  int attack = 0;  ///< Added to the bearer's attack. May be negative.
};

/// When a creature may next cast each skill. The global cooldown (gcd) is a wait that all its
/// skills share.
struct Cooldowns {
  struct Entry {
    SkillId skill = 0;
    Tick ready_at = 0;
    std::int32_t remainder_us = 0;  ///< The exact time is this long before `ready_at`.
  };

  std::vector<Entry> entries;
  Tick gcd_until = 0;
  std::int32_t gcd_remainder_us = 0;

  /// The first tick in which the skill is off cooldown.
  Tick ready_at(SkillId skill) const {
    const auto entry = std::ranges::find(entries, skill, &Entry::skill);
    return entry == entries.end() ? 0 : entry->ready_at;
  }

  bool is_cooling(const Skill& skill, Tick tick) const { return tick < ready_at(skill.id); }

  /// A skill without a gcd neither waits for it nor starts it.
  bool waits_for_gcd(const Skill& skill, Tick tick) const {
    return tick < gcd_until && skill.gcd != Duration{};
  }

  /// Starts the skill's cooldown and the gcd. Each is rounded up to whole ticks, which is how
  /// clients work them out.
  void start(const Skill& skill, Tick tick, TickLength tick_length) {
    if (skill.gcd != Duration{}) gcd_until = tick + skill.gcd.in_ticks(tick_length);
    if (skill.cooldown == Duration{}) return;
    entry_for(skill.id).ready_at = tick + skill.cooldown.in_ticks(tick_length);
  }

  /// Like start(), but the rate of casting does not depend on the tick length. If the skill became
  /// ready in this tick, the wait counts from that exact time. So it may be ready again within the
  /// same tick.
  void start_exact(const Skill& skill, Tick tick, TickLength tick_length) {
    Entry* own = skill.cooldown != Duration{} ? &entry_for(skill.id) : nullptr;
    const bool has_gcd = skill.gcd != Duration{};
    std::optional<std::int32_t> late_us;
    if (own != nullptr && own->ready_at == tick) late_us = own->remainder_us;
    if (has_gcd && gcd_until == tick) {
      late_us = std::min(late_us.value_or(gcd_remainder_us), gcd_remainder_us);
    }
    const auto wait = [&](Duration length, Tick& until, std::int32_t& remainder_us) {
      const Duration left{.microseconds = length.as_interval_us(tick_length) - late_us.value_or(0)};
      const Tick ticks = left.in_ticks(tick_length);
      until = tick + ticks;
      remainder_us = ticks * tick_length.microseconds() - left.microseconds;
    };
    if (own != nullptr) wait(skill.cooldown, own->ready_at, own->remainder_us);
    if (has_gcd) wait(skill.gcd, gcd_until, gcd_remainder_us);
  }

  /// Returns the skill's entry, and adds one if there is none.
  Entry& entry_for(SkillId skill) {
    const auto entry = std::ranges::find(entries, skill, &Entry::skill);
    return entry == entries.end() ? entries.emplace_back(Entry{.skill = skill}) : *entry;
  }
};

/// Why a cast is refused, in the order checked.
namespace refusal {
inline constexpr const char* dead = "dead";
inline constexpr const char* stunned = "stunned";
inline constexpr const char* unknown_skill = "unknownSkill";
inline constexpr const char* no_target = "noTarget";
inline constexpr const char* wrong_target = "wrongTarget";
inline constexpr const char* out_of_range = "outOfRange";
inline constexpr const char* no_line_of_sight = "noLineOfSight";
inline constexpr const char* on_cooldown = "onCooldown";
inline constexpr const char* global_cooldown = "globalCooldown";
inline constexpr const char* not_enough_mana = "notEnoughMana";
}  // namespace refusal

/// Where a cast comes from, and the living creature or the cell that it aims at.
struct Aim {
  Position from;
  Position to;
  bool may_hit = true;
  bool in_sight = true;
  double leeway = 0;  ///< How far beyond the range still counts.
};

/// What check_cast() needs to know about the caster.
struct CastAttempt {
  Tick tick = 0;
  bool alive = true;
  bool stunned = false;
  const Skill* skill = nullptr;  ///< Null if the caster does not know it.
  std::optional<Aim> aim;
  double mana = 0;
};

/// Whether a cast of the skill must name a creature or a cell.
constexpr bool needs_target(const Skill& skill) {
  return skill.kind == SkillKind::target || skill.kind == SkillKind::area;
}

/// Both return the first refusal that applies, or null. Check the aim again when the cast lands.
const char* check_aim(const Skill& skill, const std::optional<Aim>& aim);
const char* check_cast(const CastAttempt& attempt, const Cooldowns& cooldowns);

/// A buff that is on a creature.
struct ActiveBuff {
  const Buff* row = nullptr;
  int stacks = 1;
  ObjectId source{};  ///< Who applied it last.
  Tick since = 0;     ///< Periods count from its first application.
  Tick expiry = 0;
  std::int64_t shield = 0;  ///< What it can still absorb.
  /// The part of a period that had passed at `since`, in an earlier room.
  std::int64_t phase_us = 0;
  std::int64_t overrun_us = 0;  ///< Its exact duration ends this long before the tick `expiry`.

  /// Makes it last for `duration` after `tick`.
  void last_for(Duration duration, Tick tick, TickLength tick_length);

  /// How much of the current period has passed at `tick`.
  std::int64_t phase_us_at(Tick tick, TickLength tick_length) const;

  /// Points it at a new version of its row, and cuts its stacks and shield to the limits of that
  /// row.
  void bind(const Buff& buff);
};

/// The damage and healing that a creature's buffs deal over some ticks.
struct PeriodicAmounts {
  std::int64_t damage = 0;
  std::int64_t healing = 0;
  ObjectId credit{};  ///< Who gets the credit for the damage.
};

/// The buffs on one creature.
struct BuffSet {
  std::vector<ActiveBuff> active;  ///< Oldest first.

  /// Applies the buff once: adds it, or restarts it and perhaps adds a stack.
  const ActiveBuff& apply(const Buff& buff, ObjectId source, Tick tick, TickLength tick_length);

  /// What the buffs deal in the ticks after `prev`, up to and including `tick`.
  PeriodicAmounts due(Tick prev, Tick tick, TickLength tick_length) const;

  /// Removes the buffs that have expired by `tick`, and calls `ended` with the id of each. Call
  /// due() first.
  template <class Ended>
  void expire(Tick tick, Ended ended) {
    for (const ActiveBuff& buff : active) {
      if (buff.expiry <= tick) ended(buff.row->id);
    }
    std::erase_if(active, [&](const ActiveBuff& buff) { return buff.expiry <= tick; });
  }

  /// Spends shields, oldest first. Returns how much of `damage` they took.
  std::int64_t absorb(std::int64_t damage);

  /// The combined effects of all the buffs.
  bool stuns() const;
  int speed_percent() const;
  std::int64_t attack_bonus() const;
};

/// Whether the buff deals damage, stuns, slows or lowers the attack.
bool is_harmful(const Buff& buff);

/// How many stacks the buff can have under its policy.
int stack_limit(const Buff& buff);

/// The buff's period, rounded up to whole ticks. due() follows the exact period.
Tick period_of(const Buff& buff, TickLength tick_length);

/// How many times one application deals its `dot` and `hot` before it expires.
std::int64_t count_periods(const Buff& buff, TickLength tick_length);

}  // namespace troupe::combat

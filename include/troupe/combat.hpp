#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "troupe/core.hpp"

namespace troupe::combat {

struct Position {
  double x = 0;
  double y = 0;
};

/// Amounts this close are equal, so that 0.1 + 0.2 is within 0.3 as it is on paper.
inline constexpr double tolerance = 1e-9;

constexpr double distance_squared(Position a, Position b) {
  return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

/// Euclidean and inclusive.
constexpr bool within(double range, Position a, Position b) {
  return distance_squared(a, b) <= (range + tolerance) * (range + tolerance);
}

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

/// When a creature may next cast each skill.
struct Cooldowns {
  struct Entry {
    SkillId skill = 0;
    Tick ready_at = 0;
    std::int32_t remainder_us = 0;  ///< How long before that tick the exact time is.
  };

  std::vector<Entry> entries;
  Tick gcd_until = 0;
  std::int32_t gcd_remainder_us = 0;

  Tick ready_at(SkillId skill) const {
    const auto entry = std::ranges::find(entries, skill, &Entry::skill);
    return entry == entries.end() ? 0 : entry->ready_at;
  }

  bool is_cooling(const Skill& skill, Tick tick) const { return tick < ready_at(skill.id); }

  /// A skill without a gcd neither waits for it nor starts it.
  bool waits_for_gcd(const Skill& skill, Tick tick) const {
    return tick < gcd_until && skill.gcd != Duration{};
  }

  /// Each wait rounds up to whole ticks, as clients work it out.
  void start(const Skill& skill, Tick tick, TickLength tick_length) {
    if (skill.gcd != Duration{}) gcd_until = tick + skill.gcd.in_ticks(tick_length);
    if (skill.cooldown == Duration{}) return;
    entry_for(skill.id).ready_at = tick + skill.cooldown.in_ticks(tick_length);
  }

  /// A cast in the first tick that allows it counts from the exact time when it was ready, so the
  /// rate does not depend on the tick. The skill may be ready again within the same tick.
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

/// The living creature or the cell that a cast names.
struct Aim {
  Position from;
  Position to;
  bool may_hit = true;
  bool in_sight = true;
  double leeway = 0;  ///< How far beyond the range still counts.
};

struct CastAttempt {
  Tick tick = 0;
  bool alive = true;
  bool stunned = false;
  const Skill* skill = nullptr;  ///< Null unless it is one of the caster's own.
  std::optional<Aim> aim;
  double mana = 0;
};

constexpr bool needs_target(const Skill& skill) {
  return skill.kind == SkillKind::target || skill.kind == SkillKind::area;
}

/// Both give the first refusal that applies, or null. The aim is checked again at landing.
const char* check_aim(const Skill& skill, const std::optional<Aim>& aim);
const char* check_cast(const CastAttempt& attempt, const Cooldowns& cooldowns);

struct ActiveBuff {
  const Buff* row = nullptr;
  int stacks = 1;
  ObjectId source{};  ///< Who applied it last.
  Tick since = 0;     ///< Periods count from its first application.
  Tick expiry = 0;
  std::int64_t shield = 0;      ///< What it can still absorb.
  std::int64_t phase_us = 0;    ///< How much of a period had passed at `since`, in an earlier room.
  std::int64_t overrun_us = 0;  ///< How long before the tick `expiry` its exact duration ends.

  /// Makes it last for `duration` after `tick`.
  void last_for(Duration duration, Tick tick, TickLength tick_length);

  /// How much of the current period has passed at `tick`.
  std::int64_t phase_us_at(Tick tick, TickLength tick_length) const;

  /// Takes another version of its row, and keeps within that row's limits.
  void bind(const Buff& buff);
};

struct Payment {
  std::int64_t damage = 0;
  std::int64_t healing = 0;
  ObjectId credit{};  ///< For the damage.
};

/// The buffs on one creature.
struct BuffSet {
  std::vector<ActiveBuff> active;  ///< Oldest first.

  const ActiveBuff& apply(const Buff& buff, ObjectId source, Tick tick, TickLength tick_length);

  /// What is due for the ticks in (prev, tick] that each buff was alive in.
  Payment due(Tick prev, Tick tick, TickLength tick_length) const;

  /// Removes the buffs that have paid their last by `tick`, and calls `ended` with each one's id.
  template <class Ended>
  void expire(Tick tick, Ended ended) {
    for (const ActiveBuff& buff : active) {
      if (buff.expiry <= tick) ended(buff.row->id);
    }
    std::erase_if(active, [&](const ActiveBuff& buff) { return buff.expiry <= tick; });
  }

  /// Spends shields, oldest first. Returns how much of `damage` they took.
  std::int64_t absorb(std::int64_t damage);

  bool stuns() const;
  int speed_percent() const;
  std::int64_t attack_bonus() const;
};

/// Whether its bearer would rather be without it.
bool is_harmful(const Buff& buff);

int stack_limit(const Buff& buff);

/// Rounded up to whole ticks. Payments follow the exact period.
Tick period_of(const Buff& buff, TickLength tick_length);

/// How often one application pays its `dot` and `hot` before it expires.
std::int64_t count_periods(const Buff& buff, TickLength tick_length);

}  // namespace troupe::combat

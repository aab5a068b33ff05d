#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "combat/definitions.hpp"

namespace troupe::combat {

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

}  // namespace troupe::combat

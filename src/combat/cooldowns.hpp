#pragma once

#include <algorithm>
#include <vector>

#include "combat/definitions.hpp"

namespace troupe::combat {

/// When a creature may next cast each skill.
struct Cooldowns {
  struct Entry {
    SkillId skill = 0;
    Tick ready_at = 0;
  };

  std::vector<Entry> entries;
  Tick gcd_until = 0;

  Tick ready_at(SkillId skill) const {
    const auto entry = std::ranges::find(entries, skill, &Entry::skill);
    return entry == entries.end() ? 0 : entry->ready_at;
  }

  bool is_cooling(const Skill& skill, Tick tick) const { return tick < ready_at(skill.id); }

  /// A skill without a gcd neither waits for it nor starts it.
  bool waits_for_gcd(const Skill& skill, Tick tick) const {
    return tick < gcd_until && skill.gcd != Duration{};
  }

  void start(const Skill& skill, Tick tick, int tick_ms) {
    if (skill.gcd != Duration{}) gcd_until = tick + skill.gcd.in_ticks(tick_ms);
    if (skill.cooldown == Duration{}) return;
    const auto entry = std::ranges::find(entries, skill.id, &Entry::skill);
    (entry == entries.end() ? entries.emplace_back() : *entry) = {
        skill.id, tick + skill.cooldown.in_ticks(tick_ms)};
  }
};

}  // namespace troupe::combat

#pragma once

#include <cstdint>
#include <vector>

#include "combat/definitions.hpp"
#include "core/object_id.hpp"

namespace troupe::combat {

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

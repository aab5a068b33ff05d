#include "troupe/combat.hpp"

#include <algorithm>

namespace troupe::combat {
namespace {

// This is far more than any hp or shield, and small enough that no sum overflows.
constexpr std::int64_t max_amount = 1'000'000'000'000'000'000;

// The buff's age at `tick`, counted from the start of its first period.
std::int64_t age_us(const ActiveBuff& buff, Tick tick, TickLength tick_length) {
  return buff.phase_us + (tick - buff.since) * tick_length.microseconds();
}

// How many of the buff's periods end in the ticks (prev, tick].
std::int64_t periods_between(const ActiveBuff& buff, Tick prev, Tick tick, TickLength tick_length) {
  const Duration period = buff.row->period;
  const Tick from = std::max(prev, buff.since);
  const Tick to = std::min(tick, buff.expiry);
  if (to <= from) return 0;
  if (period == Duration{}) return to - from;
  // A period that is given in ticks uses all of the last tick. One that is given as a time stops at
  // the exact end of the duration.
  const std::int64_t unpaid_us = to == buff.expiry && period.ticks == 0 ? buff.overrun_us : 0;
  const std::int64_t period_us = period.as_interval_us(tick_length);
  return (age_us(buff, to, tick_length) - unpaid_us) / period_us -
         age_us(buff, from, tick_length) / period_us;
}

std::int64_t sum_over_stacks(const std::vector<ActiveBuff>& buffs, int Buff::* column) {
  std::int64_t sum = 0;
  for (const ActiveBuff& buff : buffs) sum += std::int64_t{buff.row->*column} * buff.stacks;
  return sum;
}

}  // namespace

void ActiveBuff::last_for(Duration duration, Tick tick, TickLength tick_length) {
  const Tick ticks = duration.in_ticks(tick_length);
  expiry = tick + ticks;
  overrun_us = ticks * tick_length.microseconds() - duration.in_microseconds(tick_length);
}

std::int64_t ActiveBuff::phase_us_at(Tick tick, TickLength tick_length) const {
  return age_us(*this, tick, tick_length) % row->period.as_interval_us(tick_length);
}

void ActiveBuff::bind(const Buff& buff) {
  row = &buff;
  stacks = std::min(stacks, stack_limit(buff));
  shield = std::min(shield, std::int64_t{buff.shield} * stacks);
}

const ActiveBuff& BuffSet::apply(const Buff& buff, ObjectId source, Tick tick,
                                 TickLength tick_length) {
  auto held = std::ranges::find(active, &buff, &ActiveBuff::row);
  if (held == active.end()) held = active.insert(held, {.row = &buff, .stacks = 0, .since = tick});
  held->stacks = std::min(held->stacks + 1, stack_limit(buff));
  held->source = source;
  held->last_for(buff.duration, tick, tick_length);
  held->shield = std::int64_t{buff.shield} * held->stacks;
  return *held;
}

PeriodicAmounts BuffSet::due(Tick prev, Tick tick, TickLength tick_length) const {
  PeriodicAmounts amounts;
  for (const ActiveBuff& buff : active) {
    const std::int64_t applications = periods_between(buff, prev, tick, tick_length) * buff.stacks;
    if (amounts.damage == 0 && applications * buff.row->dot > 0) amounts.credit = buff.source;
    amounts.damage = std::min(amounts.damage + applications * buff.row->dot, max_amount);
    amounts.healing = std::min(amounts.healing + applications * buff.row->hot, max_amount);
  }
  return amounts;
}

std::int64_t BuffSet::absorb(std::int64_t damage) {
  std::int64_t absorbed = 0;
  for (ActiveBuff& buff : active) {
    const std::int64_t share = std::min(buff.shield, damage - absorbed);
    buff.shield -= share;
    absorbed += share;
  }
  return absorbed;
}

bool BuffSet::stuns() const {
  return std::ranges::any_of(active, [](const ActiveBuff& buff) { return buff.row->stun; });
}

int BuffSet::speed_percent() const {
  return 100 - std::clamp<std::int64_t>(sum_over_stacks(active, &Buff::slow), 0, 100);
}

std::int64_t BuffSet::attack_bonus() const {
  return sum_over_stacks(active, &Buff::attack);
}

bool is_harmful(const Buff& buff) {
  return buff.dot > 0 || buff.stun || buff.slow > 0 || buff.attack < 0;
}

int stack_limit(const Buff& buff) {
  return buff.policy == BuffPolicy::stack ? std::max(1, buff.max_stacks) : 1;
}

Tick period_of(const Buff& buff, TickLength tick_length) {
  return std::max<Tick>(1, buff.period.in_ticks(tick_length));
}

std::int64_t count_periods(const Buff& buff, TickLength tick_length) {
  ActiveBuff applied{.row = &buff};
  applied.last_for(buff.duration, 0, tick_length);
  return periods_between(applied, 0, applied.expiry, tick_length);
}

}  // namespace troupe::combat

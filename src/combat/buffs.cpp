#include "combat/buffs.hpp"

#include <algorithm>

namespace troupe::combat {
namespace {

Tick payments_in(const ActiveBuff& buff, Tick prev, Tick tick, int tick_ms) {
  const Tick from = std::max(prev, buff.since) - buff.since;
  const Tick to = std::min(tick, buff.expiry) - buff.since;
  if (to <= from) return 0;
  if (buff.row->period == Duration{}) return to - from;
  const Tick period = period_of(*buff.row, tick_ms);
  return to / period - from / period;
}

std::int64_t sum_over_stacks(const std::vector<ActiveBuff>& buffs, int Buff::* figure) {
  std::int64_t sum = 0;
  for (const ActiveBuff& buff : buffs) sum += std::int64_t{buff.row->*figure} * buff.stacks;
  return sum;
}

}  // namespace

void ActiveBuff::bind(const Buff& buff) {
  row = &buff;
  stacks = std::min(stacks, most_stacks(buff));
  shield = std::min(shield, std::int64_t{buff.shield} * stacks);
}

const ActiveBuff& BuffSet::apply(const Buff& buff, ObjectId source, Tick tick, int tick_ms) {
  auto held = std::ranges::find(active, &buff, &ActiveBuff::row);
  if (held == active.end()) held = active.insert(held, {.row = &buff, .stacks = 0, .since = tick});
  held->stacks = std::min(held->stacks + 1, most_stacks(buff));
  held->source = source;
  held->expiry = tick + buff.duration.in_ticks(tick_ms);
  held->shield = std::int64_t{buff.shield} * held->stacks;
  return *held;
}

Payment BuffSet::due(Tick prev, Tick tick, int tick_ms) const {
  Payment payment;
  for (const ActiveBuff& buff : active) {
    const std::int64_t shares = payments_in(buff, prev, tick, tick_ms) * buff.stacks;
    if (payment.damage == 0 && shares * buff.row->dot > 0) payment.credit = buff.source;
    payment.damage += shares * buff.row->dot;
    payment.healing += shares * buff.row->hot;
  }
  return payment;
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

int most_stacks(const Buff& buff) {
  return buff.policy == BuffPolicy::stack ? std::max(1, buff.max_stacks) : 1;
}

Tick period_of(const Buff& buff, int tick_ms) {
  return std::max<Tick>(1, buff.period.in_ticks(tick_ms));
}

}  // namespace troupe::combat

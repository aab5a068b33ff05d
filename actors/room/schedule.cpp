#include "actors/room/schedule.hpp"

namespace troupe::actors {
namespace {

// A room whose next work is further off is called meanwhile, so that no time overflows.
constexpr Tick longest_booking = 100'000'000;

}  // namespace

void Schedule::start(TickLength length, Tick tick, std::chrono::milliseconds delay) {
  length_ = length;
  clock_ = {length, tick + 1, ticker_.next_phase() + std::chrono::ceil<Slots>(delay)};
  reached(tick, 0);
  if (FastPolling::is_needed_for(length)) fast_polling_.emplace();
}

void Schedule::reached(Tick tick, Tick due) {
  tick_ = tick;
  due_ = std::max(due, tick + 1);
}

void Schedule::begin_tick() {
  wants_tick_ = false;
  ticker_.cancel(spare_time_);
}

// An input that finds the room idle need not wait: it takes the last tick that was left out.
Tick Schedule::next_tick(Tick now) const {
  return wants_tick_ ? std::clamp(now, tick_ + 1, due_) : due_;
}

std::optional<Tick> Schedule::tick_to_run() const {
  const Tick now = clock_.tick_at(ticker_.now());
  const Tick next = next_tick(now);
  return next <= now ? std::optional(next) : std::nullopt;
}

Tick Schedule::idle_tick() const {
  return std::clamp(clock_.tick_at(ticker_.now()), tick_, due_ - 1);
}

void Schedule::book(RoomActor room, Tick upkeep) {
  if (is_halted_) return;
  if (!is_idle()) return ticker_.book(next_, std::move(room), clock_.time_of(due_));
  const Slots now = ticker_.now();
  const Tick next = std::min(next_tick(clock_.tick_at(now)), std::max(upkeep, tick_ + 1));
  if (next == never) return ticker_.cancel(next_);
  const Slots time = clock_.time_of(std::min(next, tick_ + longest_booking));
  ticker_.book(next_, std::move(room), std::max(time, now));
}

void Schedule::halt() {
  is_halted_ = true;
  ticker_.cancel(next_);
  ticker_.cancel(spare_time_);
}

void Schedule::resume() {
  is_halted_ = false;
  if (due_ > clock_.tick_at(ticker_.now())) return;
  clock_ = {length_, due_, ticker_.next_phase()};
  tick_ = due_ - 1;
}

}  // namespace troupe::actors

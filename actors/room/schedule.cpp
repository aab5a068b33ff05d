#include "actors/room/schedule.hpp"

#include <algorithm>

namespace troupe::actors {
namespace {

// A room whose next work is even further off is woken early, so that no time overflows.
constexpr Tick max_booking_ticks = 100'000'000;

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
  ticker_.cancel(spare_time_booking_);
}

// An input that finds the room idle need not wait for the next tick. It runs at once, in the last
// tick that was skipped.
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

void Schedule::book(RoomActor room, Tick maintenance_due) {
  if (is_halted_) return;
  if (!is_idle()) return ticker_.book(next_booking_, std::move(room), clock_.time_of(due_));
  const Slots now = ticker_.now();
  const Tick next = std::min(next_tick(clock_.tick_at(now)), std::max(maintenance_due, tick_ + 1));
  if (next == never) return ticker_.cancel(next_booking_);
  const Slots time = clock_.time_of(std::min(next, tick_ + max_booking_ticks));
  ticker_.book(next_booking_, std::move(room), std::max(time, now));
}

void Schedule::halt() {
  is_halted_ = true;
  ticker_.cancel(next_booking_);
  ticker_.cancel(spare_time_booking_);
}

void Schedule::resume() {
  is_halted_ = false;
  if (due_ > clock_.tick_at(ticker_.now())) return;
  // The room does not catch up on the time for which it was halted.
  clock_ = {length_, due_, ticker_.next_phase()};
  tick_ = due_ - 1;
}

}  // namespace troupe::actors

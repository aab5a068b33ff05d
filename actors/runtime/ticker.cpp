#include "actors/runtime/ticker.hpp"

#include <spdlog/spdlog.h>

#include <caf/send.hpp>

namespace troupe::actors {
namespace {

constexpr std::chrono::seconds max_catch_up{2};
constexpr std::chrono::seconds wait_for_lease{1};
constexpr std::chrono::seconds min_pause{1};
constexpr std::chrono::milliseconds stretch_of_spare_time{2};

constexpr Slots slots_per_phase = std::chrono::duration_cast<Slots>(Ticker::phase_length);
constexpr Slots in_spare_time = Slots::min();

}  // namespace

Clock::time_point Ticker::end_of_phase(Clock::time_point time) {
  return Clock::time_point((time.time_since_epoch() / phase_length + 1) * phase_length);
}

Ticker::~Ticker() {
  while (!due_.empty()) cancel(due_.begin()->second.front());
  while (!spare_.empty()) cancel(spare_.front());
}

Slots Ticker::time_at(Clock::time_point time) const {
  return std::chrono::floor<Slots>(time.time_since_epoch()) - skipped_;
}

Clock::time_point Ticker::clock_at(Slots time) const {
  return Clock::time_point(std::chrono::ceil<Clock::duration>(time + skipped_));
}

void Ticker::book(Booking& booking, RoomActor room, Slots time) {
  cancel(booking);
  booking.room_ = std::move(room);
  booking.time_ = time;
  due_[time].push_back(booking);
}

void Ticker::book_spare_time(Booking& booking, RoomActor room) {
  cancel(booking);
  booking.room_ = std::move(room);
  booking.time_ = in_spare_time;
  spare_.push_back(booking);
}

void Ticker::cancel(Booking& booking) {
  if (booking.is_linked()) take(booking);
}

RoomActor Ticker::take(Booking& booking) {
  if (booking.time_ == in_spare_time) {
    spare_.erase(spare_.iterator_to(booking));
  } else {
    const auto queue = due_.find(booking.time_);
    queue->second.erase(queue->second.iterator_to(booking));
    if (queue->second.empty()) due_.erase(queue);
  }
  return std::exchange(booking.room_, nullptr);
}

std::optional<Clock::time_point> Ticker::next_deadline() const {
  if (due_.empty() && spare_.empty()) return std::nullopt;
  if (is_held_) return last_run_ + phase_length;
  const auto tick = due_.empty() ? Clock::time_point::max() : clock_at(due_.begin()->first);
  return spare_.empty() ? tick : std::min(tick, next_spare_time_);
}

void Ticker::run(Clock::time_point now, const std::function<void()>& run_actors) {
  const auto late = due_.empty() ? Clock::duration::min() : now - clock_at(due_.begin()->first);
  const bool is_due = late >= Clock::duration();
  const bool has_spare_work = !spare_.empty() && now >= next_spare_time_;
  is_held_ = (is_due || has_spare_work) && waits_for_lease(now, late);
  if (is_due || has_spare_work) last_run_ = now;
  if (is_held_) return;
  if (is_due) run_due(now, run_actors);
  if (has_spare_work) run_spare(run_actors);
}

void Ticker::run_due(Clock::time_point now, const std::function<void()>& run_actors) {
  const Slots first = due_.begin()->first;
  const auto late = now - clock_at(first);
  metrics_.tick_lateness.Observe(in_seconds(late));
  if (late > max_catch_up) {
    spdlog::warn("rooms are {} ms behind; they skip that time",
                 late / std::chrono::milliseconds(1));
    skipped_ += late / phase_length * slots_per_phase;
  }
  const Slots last = std::min(time_at(now), first + slots_per_phase - Slots(1));
  while (!due_.empty() && due_.begin()->first <= last) {
    caf::anon_send(take(due_.begin()->second.front()), TickDue{});
    run_actors();
  }
}

void Ticker::run_spare(const std::function<void()>& run_actors) {
  const auto began = Clock::now();
  auto now = began;
  while (!spare_.empty() && now - began < stretch_of_spare_time) {
    caf::anon_send(take(spare_.front()), TickDue{});
    run_actors();
    now = Clock::now();
  }
  next_spare_time_ = now + (now - began);
}

// The lease can run out for two reasons. If the process was paused, the node may have been marked
// dead without knowing it, so its rooms wait a second for the database to say so. If the loop kept
// running, the database is unavailable, and the rooms play on. A loop whose rooms were all idle
// cannot tell the two apart, so it waits once.
bool Ticker::waits_for_lease(Clock::time_point now, Clock::duration late) {
  const Clock::time_point lease = lease_until_.load();
  if (now < lease) return false;
  const bool is_new_lapse = std::exchange(held_for_lease_, lease) != lease;
  if (now - last_run_ > min_pause && (is_new_lapse || late > min_pause)) {
    held_until_ = now + wait_for_lease;
  }
  return now < held_until_;
}

}  // namespace troupe::actors

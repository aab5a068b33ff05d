#include "actors/room/maintenance.hpp"

#include <algorithm>

namespace troupe::actors {
namespace {

constexpr std::chrono::seconds idle_time_before_sleep{5};

/// A service whose next timer is even further off wakes early, so that no time overflows.
constexpr std::chrono::years max_sleep{100};

}  // namespace

Maintenance::Maintenance(const Settings& settings, const room::Machine& machine,
                         const store::Room& row)
    : settings_(settings),
      machine_(machine),
      is_private_(row.is_private),
      is_service_(row.is_service),
      last_used_(machine.tick()) {
  // Rooms that open together spread their first checkpoints by their ids. After a crash, the first
  // comes within two seconds, because it is what resets the room's count of crashes.
  constexpr Tick scattering_prime = 7919;
  const Tick spread = ticks_in(row.crashes > 0 ? std::chrono::seconds(1) : settings.checkpoint);
  next_checkpoint_ =
      machine.tick() + ticks_in(std::chrono::seconds(1)) + row.id * scattering_prime % spread;
}

Tick Maintenance::next_due() const {
  return std::min(
      {has_changed_ ? next_checkpoint_ : never, retirement_tick(), next_memory_release_});
}

void Maintenance::want_checkpoint() {
  has_changed_ = true;
  next_checkpoint_ = machine_.tick();
}

store::Checkpoint Maintenance::take_checkpoint() {
  const Tick tick = machine_.tick();
  has_changed_ = false;
  next_checkpoint_ = tick + ticks_in(settings_.checkpoint);
  // To save itself, an idle room may have to rebuild what it had freed.
  if (next_memory_release_ == never) next_memory_release_ = tick;
  return {tick, machine_.origin().content->hash, machine_.save(),
          tick - ticks_in(settings_.history)};
}

store::Checkpoint Maintenance::interim_checkpoint() const {
  return {.tick = machine_.tick(),
          .content = machine_.origin().content->hash,
          .state = machine_.save(),
          .is_interim = true};
}

bool Maintenance::take_retirement() {
  if (machine_.tick() < retirement_tick()) return false;
  last_used_ = machine_.tick();
  return true;
}

bool Maintenance::take_memory_release() {
  if (machine_.tick() < next_memory_release_) return false;
  next_memory_release_ = never;
  return true;
}

std::optional<store::SleepRequest> Maintenance::plan_sleep(bool is_blank) const {
  const TickLength length = machine_.origin().tick_length();
  store::SleepRequest sleep{.time_ms = length.ms_at(machine_.tick()), .is_blank = is_blank};
  const Tick due = machine_.next_due();
  if (is_blank || due == never) return sleep;
  sleep.due_ms = length.ms_at(std::min(due, machine_.tick() + ticks_in(max_sleep)));
  const std::int64_t min_sleep_ms =
      length.ms_at(unused_ticks_before_retirement()) + store::early_waking_ms;
  return *sleep.due_ms - sleep.time_ms > min_sleep_ms ? std::optional(sleep) : std::nullopt;
}

Tick Maintenance::retirement_tick() const {
  const bool is_unused = machine_.seats().empty() && !machine_.has_pending_transfers();
  return is_unused ? last_used_ + unused_ticks_before_retirement() + 1 : never;
}

Tick Maintenance::unused_ticks_before_retirement() const {
  if (is_service_) return ticks_in(std::min(settings_.empty_room, idle_time_before_sleep));
  if (is_private_) return ticks_in(std::chrono::seconds(1));
  const room::Origin& origin = machine_.origin();
  const Duration keep_open = machine_.is_locked() ? Duration{} : origin.blueprint->keep_open;
  return std::max(ticks_in(settings_.empty_room), keep_open.in_ticks(origin.tick_length()));
}

}  // namespace troupe::actors

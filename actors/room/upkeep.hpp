#pragma once

#include "actors/settings.hpp"
#include "room/machine.hpp"
#include "store/record.hpp"

namespace troupe::actors {

/// When a room is to write a checkpoint, to free its memory, and to retire or to sleep. All are in
/// its ticks.
class Upkeep {
 public:
  Upkeep(const Settings& settings, const room::Machine& machine, const store::Room& row)
      : settings_(settings),
        machine_(machine),
        is_private_(row.is_private),
        is_service_(row.is_service),
        last_occupied_(machine.tick()) {
    // Checkpoints are staggered. After a crash, the first comes soon, to show that the room is
    // sound.
    const Tick spread = ticks_in(row.crashes > 0 ? std::chrono::seconds(1) : settings.checkpoint);
    next_checkpoint_ = machine.tick() + ticks_in(std::chrono::seconds(1)) + row.id * 7919 % spread;
  }

  /// The first tick at which any of it is due, or `never`.
  Tick next_due() const {
    return std::min({has_changed_ ? next_checkpoint_ : never, retirement(), next_release_});
  }

  /// Call it whenever the machine's tick has risen.
  void note_time() {
    if (!machine_.seats().empty()) last_occupied_ = machine_.tick();
  }

  /// A tick has run. One that had neither inputs nor work of its own has changed nothing.
  void note_tick(bool has_changed) {
    has_changed_ |= has_changed;
    next_release_ = machine_.tick() + ticks_in(idle_before_release);
  }

  /// Mail and calls keep a service awake. They do not keep an empty room open.
  void note_items() {
    if (is_service_) last_occupied_ = machine_.tick();
  }

  /// For a service that may retire. None if its next work is too near.
  std::optional<store::SleepRequest> plan_sleep(bool is_blank) const {
    const TickLength length = machine_.origin().tick_length();
    store::SleepRequest sleep{.time_ms = length.ms_at(machine_.tick()), .is_blank = is_blank};
    const Tick due = machine_.next_due();
    if (is_blank || due == never) return sleep;
    sleep.due_ms = length.ms_at(std::min(due, machine_.tick() + ticks_in(longest_sleep)));
    const std::int64_t shortest_ms = length.ms_at(ticks_to_stay_empty()) + store::early_waking_ms;
    return *sleep.due_ms - sleep.time_ms > shortest_ms ? std::optional(sleep) : std::nullopt;
  }

  void want_checkpoint() {
    has_changed_ = true;
    next_checkpoint_ = machine_.tick();
  }

  bool is_checkpoint_due() const { return has_changed_ && machine_.tick() >= next_checkpoint_; }

  store::Checkpoint take_checkpoint() {
    const Tick tick = machine_.tick();
    has_changed_ = false;
    next_checkpoint_ = tick + ticks_in(settings_.checkpoint);
    // Saving may have made again what the room had freed.
    if (next_release_ == never) next_release_ = tick;
    return {tick, machine_.origin().content->hash, machine_.save(),
            tick - ticks_in(settings_.history)};
  }

  /// It goes with one commit, and does not count as the room's history.
  store::Checkpoint interim_checkpoint() const {
    return {.tick = machine_.tick(),
            .content = machine_.origin().content->hash,
            .state = machine_.save(),
            .is_interim = true};
  }

  // Each of these is true once for each time that it is due.

  bool take_retirement() {
    if (machine_.tick() < retirement()) return false;
    last_occupied_ = machine_.tick();
    return true;
  }

  bool take_release() {
    if (machine_.tick() < next_release_) return false;
    next_release_ = never;
    return true;
  }

 private:
  static constexpr std::chrono::seconds idle_before_release{1};
  static constexpr std::chrono::seconds idle_before_sleep{5};
  static constexpr std::chrono::years longest_sleep{100};  ///< So that no time overflows.

  Tick ticks_in(std::chrono::milliseconds time) const {
    return machine_.origin().tick_length().tick_at(time.count());
  }

  Tick retirement() const {
    const bool is_unused = machine_.seats().empty() && !machine_.has_pending_transfers();
    return is_unused ? last_occupied_ + ticks_to_stay_empty() + 1 : never;
  }

  Tick ticks_to_stay_empty() const {
    if (is_service_) return ticks_in(std::min(settings_.empty_room, idle_before_sleep));
    if (is_private_) return ticks_in(std::chrono::seconds(1));
    const room::Origin& origin = machine_.origin();
    const Duration needed = machine_.is_locked() ? Duration{} : origin.blueprint->keep_open;
    return std::max(ticks_in(settings_.empty_room), needed.in_ticks(origin.tick_length()));
  }

  const Settings& settings_;
  const room::Machine& machine_;
  bool is_private_;
  bool is_service_;
  bool has_changed_ = false;  ///< Since the last checkpoint.
  Tick last_occupied_;
  Tick next_checkpoint_ = 0;
  Tick next_release_ = never;
};

}  // namespace troupe::actors

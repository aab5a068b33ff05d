#pragma once

#include <chrono>
#include <optional>

#include "actors/settings.hpp"
#include "room/machine.hpp"
#include "store/record.hpp"

namespace troupe::actors {

/// Decides when a room writes a checkpoint, frees its memory and retires. A room retires when it
/// has been unused for a while: a service then goes to sleep, and any other room closes. All times
/// are in the room's own ticks.
class Maintenance {
 public:
  /// `settings` and `machine` must outlive it.
  Maintenance(const Settings& settings, const room::Machine& machine, const store::Room& row);

  /// The first tick at which any maintenance is due, or `never`.
  Tick next_due() const;

  /// Call this whenever the machine's tick has advanced.
  void note_time() {
    if (!machine_.seats().empty()) last_used_ = machine_.tick();
  }

  /// Call this after each tick that ran. One without inputs and without work has changed nothing.
  void note_tick(bool has_changed) {
    has_changed_ |= has_changed;
    next_memory_release_ = machine_.tick() + ticks_in(idle_time_before_release);
  }

  /// Call this when a tick has taken inbox items. Those keep a service awake, but they do not keep
  /// an empty room open.
  void note_inbox_items() {
    if (is_service_) last_used_ = machine_.tick();
  }

  /// Makes a checkpoint due at once.
  void want_checkpoint();

  bool is_checkpoint_due() const { return has_changed_ && machine_.tick() >= next_checkpoint_; }

  /// Saves the room for its history, and schedules the next such checkpoint.
  store::Checkpoint take_checkpoint();

  /// Saves the room for one commit only. The room's next checkpoint replaces this one.
  store::Checkpoint interim_checkpoint() const;

  // Each of these two returns true once for each time that its job falls due.
  bool take_retirement();
  bool take_memory_release();

  /// The request with which a service goes to sleep, or nothing if its next work is too soon.
  std::optional<store::SleepRequest> plan_sleep(bool is_blank) const;

 private:
  static constexpr std::chrono::seconds idle_time_before_release{1};

  Tick ticks_in(std::chrono::milliseconds time) const {
    return machine_.origin().tick_length().tick_at(time.count());
  }

  Tick retirement_tick() const;
  Tick unused_ticks_before_retirement() const;

  const Settings& settings_;
  const room::Machine& machine_;
  bool is_private_;
  bool is_service_;
  bool has_changed_ = false;  ///< The room has changed since its last checkpoint.
  Tick last_used_;
  Tick next_checkpoint_ = 0;
  Tick next_memory_release_ = never;
};

}  // namespace troupe::actors

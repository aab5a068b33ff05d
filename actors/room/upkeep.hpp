#pragma once

#include "actors/settings.hpp"
#include "room/machine.hpp"
#include "store/record.hpp"

namespace troupe::actors {

/// When a room is to write a checkpoint, to free its memory, and to retire. All are in its ticks.
class Upkeep {
 public:
  Upkeep(const Settings& settings, const room::Machine& machine, const store::Room& row)
      : settings_(settings),
        machine_(machine),
        is_private_(row.is_private),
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
  static constexpr std::chrono::seconds idle_before_release{3};

  Tick ticks_in(std::chrono::milliseconds time) const {
    return machine_.origin().tick_length().tick_at(time.count());
  }

  Tick retirement() const {
    return machine_.seats().empty() ? last_occupied_ + ticks_to_stay_empty() + 1 : never;
  }

  Tick ticks_to_stay_empty() const {
    if (is_private_) return ticks_in(std::chrono::seconds(1));
    const room::Origin& origin = machine_.origin();
    const Duration needed = machine_.is_locked() ? Duration{} : origin.blueprint->keep_open;
    return std::max(ticks_in(settings_.empty_room), needed.in_ticks(origin.tick_length()));
  }

  const Settings& settings_;
  const room::Machine& machine_;
  bool is_private_;
  bool has_changed_ = false;  ///< Since the last checkpoint.
  Tick last_occupied_;
  Tick next_checkpoint_ = 0;
  Tick next_release_ = never;
};

}  // namespace troupe::actors

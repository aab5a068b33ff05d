#pragma once

#include "actors/runtime/fast_polling.hpp"
#include "actors/runtime/ticker.hpp"

namespace troupe::actors {

/// Decides which of a room's ticks run, and books them. Ticks without work are left out, but their
/// time passes.
class Schedule {
 public:
  explicit Schedule(Ticker& ticker) : ticker_(ticker) {}

  /// The tick after `tick` runs at the end of this phase, or `delay` later.
  void start(TickLength length, Tick tick, std::chrono::milliseconds delay);

  /// The room is at `tick`, and its rules next have work at `due`.
  void reached(Tick tick, Tick due);

  /// The room has an input, or something to send. Returns false if a tick is coming for it anyway.
  bool want_tick() { return !std::exchange(wants_tick_, true) && is_idle(); }

  /// The room is about to run a tick, which serves all that wanted one.
  void begin_tick();

  /// Whether its rules have no work in the next tick.
  bool is_idle() const { return due_ > tick_ + 1; }
  Tick due() const { return due_; }

  /// The tick that is to run now, if any.
  std::optional<Tick> tick_to_run() const;

  /// The tick to which the room's time has come without any that must run.
  Tick idle_tick() const;

  /// Books the next tick that must run, or else a call at the tick `upkeep`, unless that is
  /// `never`.
  void book(RoomActor room, Tick upkeep);

  /// Books a call for when the loop has time to spare. Any tick before then calls it off.
  void book_spare_time(RoomActor room) { ticker_.book_spare_time(spare_time_, std::move(room)); }

  /// Calls off all bookings. Until resume(), the room's time stops short of its next due tick.
  void halt();
  void resume();
  bool is_halted() const { return is_halted_; }

 private:
  Tick next_tick(Tick now) const;

  Ticker& ticker_;
  TickLength length_;
  TickClock clock_;
  Tick tick_ = 0;
  Tick due_ = 0;  ///< Always later than `tick_`.
  bool wants_tick_ = false;
  bool is_halted_ = false;
  std::optional<FastPolling> fast_polling_;
  Ticker::Booking next_;
  Ticker::Booking spare_time_;
};

}  // namespace troupe::actors

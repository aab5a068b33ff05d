#pragma once

#include <chrono>
#include <optional>
#include <utility>

#include "actors/runtime/fast_polling.hpp"
#include "actors/runtime/ticker.hpp"

namespace troupe::actors {

/// Decides which of a room's ticks run, and books them with the loop's ticker, which then sends the
/// room TickDue. Ticks without work are skipped, but their time still passes.
class Schedule {
 public:
  explicit Schedule(Ticker& ticker) : ticker_(ticker) {}

  /// The room is at `tick`. Its next tick runs `delay` after the end of the ticker's present phase.
  void start(TickLength length, Tick tick, std::chrono::milliseconds delay);

  /// Notes that the room is at `tick`, and that its rules next have work at `due`.
  void reached(Tick tick, Tick due);

  /// Asks for a tick, because the room has an input or something to send. Returns true if book()
  /// must then be called, and false if a tick is coming anyway.
  bool want_tick() { return !std::exchange(wants_tick_, true) && is_idle(); }

  /// Call this before each tick. One tick satisfies all earlier calls of want_tick().
  void begin_tick();

  /// Whether the rules have no work in the next tick.
  bool is_idle() const { return due_ > tick_ + 1; }
  Tick due() const { return due_; }

  /// The tick that is to run now, if any.
  std::optional<Tick> tick_to_run() const;

  /// The latest tick that the clock has reached and that the room can skip to.
  Tick idle_tick() const;

  /// Books the next tick that must run. If the room is idle, and `maintenance_due` comes first, it
  /// books that.
  void book(RoomActor room, Tick maintenance_due);

  /// Books a TickDue for when the loop has spare time. Any tick before then cancels it.
  void book_spare_time(RoomActor room) {
    ticker_.book_spare_time(spare_time_booking_, std::move(room));
  }

  /// Cancels all bookings. Until resume(), the room's time does not pass its next due tick.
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
  Ticker::Booking next_booking_;
  Ticker::Booking spare_time_booking_;
};

}  // namespace troupe::actors

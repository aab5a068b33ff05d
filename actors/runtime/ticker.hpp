#pragma once

#include <atomic>
#include <boost/intrusive/list.hpp>
#include <chrono>
#include <functional>
#include <map>
#include <optional>

#include "actors/protocol.hpp"
#include "actors/runtime/tick_clock.hpp"
#include "core/metrics.hpp"

namespace troupe::actors {

/// Wakes one loop's rooms at the times that they have booked. A room without a booking costs
/// nothing.
class Ticker {
 public:
  /// Time is divided into phases of this length. Each room's first tick is at the end of a phase,
  /// so that rooms share wake-ups. A busy loop reads its sockets at the same moment.
  static constexpr std::chrono::milliseconds phase_length{10};

  /// One TickDue that is to come. Each room has a Booking as a member, and a booked one keeps its
  /// room alive.
  class Booking : public boost::intrusive::list_base_hook<> {
    friend Ticker;
    RoomActor room_;
    Slots time_{};
  };

  static Clock::time_point end_of_phase(Clock::time_point time);

  explicit Ticker(Metrics& metrics) : metrics_(metrics) {}
  Ticker(const Ticker&) = delete;
  ~Ticker();

  /// The time by which rooms tick. It is the clock's time, minus any time that this loop has
  /// skipped because it was far behind.
  Slots now() const { return time_at(Clock::now()); }
  Slots next_phase() const { return time_at(end_of_phase(Clock::now())); }

  /// Replaces any earlier time of this booking. A time that has passed is served in this turn.
  void book(Booking& booking, RoomActor room, Slots time);

  /// Books a TickDue for when the loop has time. It is for slow work that many rooms get at once.
  /// Such work takes at most half of the loop's time, in short stretches.
  void book_spare_time(Booking& booking, RoomActor room);

  void cancel(Booking& booking);

  /// When run() next has something to do. None if nothing is booked.
  std::optional<Clock::time_point> next_deadline() const;
  bool has_run() const { return last_run_ != Clock::time_point(); }

  /// Sends the TickDues of at most one phase, so that a late loop still serves its sockets while it
  /// catches up. After each TickDue it calls `run_actors`, so that what a tick makes is sent on
  /// while it is still in the cache.
  void run(Clock::time_point now, const std::function<void()>& run_actors);

  /// Says until when the node's lease is sure to last. Any thread may call this.
  void extend_lease(Clock::time_point until) { lease_until_ = until; }

 private:
  using Queue = boost::intrusive::list<Booking, boost::intrusive::constant_time_size<false>>;

  Slots time_at(Clock::time_point time) const;
  Clock::time_point clock_at(Slots time) const;
  RoomActor take(Booking& booking);
  void run_due(Clock::time_point now, const std::function<void()>& run_actors);
  void run_spare(const std::function<void()>& run_actors);
  bool waits_for_lease(Clock::time_point now, Clock::duration late);

  Metrics& metrics_;
  std::map<Slots, Queue> due_;  ///< No queue is empty.
  Queue spare_;
  Clock::time_point next_spare_time_;
  Slots skipped_{};

  // For holding the ticks back while the lease is in doubt. See waits_for_lease().
  Clock::time_point last_run_;
  Clock::time_point held_until_;
  Clock::time_point held_for_lease_;
  bool is_held_ = false;
  std::atomic<Clock::time_point> lease_until_ = Clock::time_point::max();
};

}  // namespace troupe::actors

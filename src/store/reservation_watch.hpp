#pragma once

#include <chrono>
#include <map>
#include <span>

#include "store/model.hpp"

namespace troupe::store {

/// A seat that an account has reserved and not yet entered.
struct OpenReservation {
  std::string account;
  std::int64_t visit = 0;
  std::int64_t reserved_at = 0;

  /// The player may need more time. For example, its room may have lost its node before the
  /// player's arrival was stored, so that the player has to resume and enter again.
  bool needs_long_reservation = false;
  bool has_room_ended = false;
};

/// Decides when a reservation has lasted too long, by watching it on a monotonic clock.
class ReservationWatch {
 public:
  using Time = std::chrono::steady_clock::time_point;

  explicit ReservationWatch(const Timing& timing) : timing_(timing) {}

  /// Takes all the reservations that there are now, and returns those that have expired.
  std::vector<OpenReservation> observe(std::span<const OpenReservation> reservations, Time now);

  /// Starts each wait anew. After an outage, rooms need time to store who has entered meanwhile.
  void restart() { watched_.clear(); }

 private:
  struct Watched {
    OpenReservation reservation;
    Time since;
  };

  Timing timing_;
  std::map<std::string, Watched> watched_;
};

}  // namespace troupe::store

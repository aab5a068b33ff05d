#pragma once

#include <chrono>
#include <map>
#include <span>

#include "store/model.hpp"

namespace troupe::store {

/// A seat that an account holds and has not entered, as one look at the database shows it.
struct OpenReservation {
  std::string account;
  std::int64_t visit = 0;
  std::int64_t reserved_at = 0;

  /// The account's room has lost its node, or may be about to. The player may have entered without
  /// that being stored, and may need a resume to enter again.
  bool needs_long_reservation = false;
  bool has_room_ended = false;
};

/// Decides when a reservation has lasted too long, by watching it on a monotonic clock.
class ReservationWatch {
 public:
  using Time = std::chrono::steady_clock::time_point;

  explicit ReservationWatch(const Timing& timing) : timing_(timing) {}

  /// Takes all the seats that are held now, and returns those to give up.
  std::vector<OpenReservation> observe(std::span<const OpenReservation> seats, Time now);

  /// After an outage, rooms need time to store who entered meanwhile, so each wait starts anew.
  void restart() { watched_.clear(); }

 private:
  struct Watched {
    OpenReservation seat;
    Time since;
  };

  Timing timing_;
  std::map<std::string, Watched> watched_;
};

}  // namespace troupe::store

#include "store/reservation_watch.hpp"

#include <utility>

namespace troupe::store {

std::vector<OpenReservation> ReservationWatch::observe(std::span<const OpenReservation> seats,
                                                       Time now) {
  const auto earlier = std::exchange(watched_, {});
  std::vector<OpenReservation> expired;
  for (const OpenReservation& seat : seats) {
    Watched& watched = watched_[seat.account] = {seat, now};
    if (const auto known = earlier.find(seat.account); known != earlier.end()) {
      const OpenReservation& before = known->second.seat;
      if (before.visit == seat.visit && before.reserved_at == seat.reserved_at) {
        watched.since = known->second.since;
        watched.seat.needs_long_reservation |= before.needs_long_reservation;
      }
    }
    const auto hold =
        watched.seat.needs_long_reservation ? timing_.long_reservation() : timing_.reservation();
    if (seat.has_room_ended || now - watched.since >= hold) expired.push_back(seat);
  }
  return expired;
}

}  // namespace troupe::store

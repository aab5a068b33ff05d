#include "store/reservation_watch.hpp"

#include <utility>

namespace troupe::store {

std::vector<OpenReservation> ReservationWatch::observe(
    std::span<const OpenReservation> reservations, Time now) {
  const auto earlier = std::exchange(watched_, {});
  std::vector<OpenReservation> expired;
  for (const OpenReservation& reservation : reservations) {
    Watched& watched = watched_[reservation.account] = {reservation, now};
    if (const auto known = earlier.find(reservation.account); known != earlier.end()) {
      const OpenReservation& before = known->second.reservation;
      if (before.visit == reservation.visit && before.reserved_at == reservation.reserved_at) {
        watched.since = known->second.since;
        watched.reservation.needs_long_reservation |= before.needs_long_reservation;
      }
    }
    const auto duration = watched.reservation.needs_long_reservation ? timing_.long_reservation()
                                                                     : timing_.reservation();
    if (reservation.has_room_ended || now - watched.since >= duration)
      expired.push_back(reservation);
  }
  return expired;
}

}  // namespace troupe::store

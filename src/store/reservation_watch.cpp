#include "store/reservation_watch.hpp"

#include <utility>

namespace troupe::store {

std::vector<HeldSeat> ReservationWatch::observe(std::span<const HeldSeat> seats, Time now) {
  const auto earlier = std::exchange(watched_, {});
  std::vector<HeldSeat> expired;
  for (const HeldSeat& seat : seats) {
    Watched& watched = watched_[seat.account] = {seat, now};
    if (const auto known = earlier.find(seat.account); known != earlier.end()) {
      const HeldSeat& before = known->second.seat;
      if (before.visit == seat.visit && before.reserved_at == seat.reserved_at) {
        watched.since = known->second.since;
        watched.seat.needs_long_hold |= before.needs_long_hold;
      }
    }
    const auto hold =
        watched.seat.needs_long_hold ? timing_.long_reservation() : timing_.reservation();
    if (seat.has_room_ended || now - watched.since >= hold) expired.push_back(seat);
  }
  return expired;
}

}  // namespace troupe::store

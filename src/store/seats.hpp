#pragma once

#include <optional>

#include "store/destination.hpp"
#include "store/logins.hpp"

/// Which room holds each account. A seat is reserved here first, then entered by the room's
/// journal.
namespace troupe::store {

/// Where an account belongs now.
struct Whereabouts {
  std::string dismissal;  ///< If set, why this connection no longer has the account.
  std::optional<Room> room;
  room::Attach attach;  ///< What gets it into `room`.

  RoomId left_room = 0;
  std::string left_reason;
  Bytes settlement;
  room::Profile profile;
};

struct Reservation {
  std::string refusal;  ///< Empty on success.
  RoomId room = 0;
  std::optional<Whereabouts> whereabouts;  ///< None if it must first leave the room that it is in.
};

Reservation reserve_seat(Transaction& tx, const Identity& who, const Destination& destination,
                         const Policy& policy);
Whereabouts locate(Database& db, const Identity& who, std::int64_t now);

/// Returns false if the seat was given up meanwhile: the room must then remove the player.
bool record_arrival(Transaction& tx, RoomId room, const room::Arrival& arrival);
void record_departure(Transaction& tx, RoomId room, const room::Departure& departure);
void record_readmission(Transaction& tx, RoomId room, const room::Readmission& readmission);

/// Gives up seats that were not entered in time. An avatar in transit goes back.
void expire_reservations(Transaction& tx);

/// Those on their way into a dead node's rooms may have entered, unrecorded. They get more time.
void hold_reservations(Transaction& tx, NodeId owner);

/// For a room that has ended.
void free_seats(Transaction& tx, RoomId room, const char* reason);

}  // namespace troupe::store

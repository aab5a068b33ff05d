#pragma once

#include <optional>

#include "store/destination.hpp"
#include "store/logins.hpp"

/// Which room holds each account. A seat is reserved here first, and counts as entered once the
/// room's journal says so. A room's `seats` counts the accounts that name it as `room` or as
/// `other_room`.
namespace troupe::store {

/// Where an account belongs now.
struct AccountLocation {
  std::string dismissal;  ///< If set, why this connection no longer has the account.
  std::string ban_reason;

  /// If the room ended while the seat was being reserved, only its id is set. The seat is then
  /// given up within a second.
  std::optional<Room> room;
  room::Attach attach;  ///< What gets it into `room`.

  RoomId left_room = 0;
  std::string left_reason;
  bool left_by_rules = false;  ///< See room::Departure::is_reason_from_game.
  Bytes settlement;
  room::Profile profile;
};

struct ReservationResult {
  std::string refusal;  ///< Empty on success.
  RoomId room = 0;      ///< With reason::summoned, the room that the account is summoned to.
  std::optional<AccountLocation> location;  ///< None if it must first leave the room that it is in.
  bool has_opened_room = false;
};

/// Adds the account with both of its rooms.
void need_account_with_rooms(NeededRows& needs, const std::string& account);

/// Needs the traveller and the destination.
ReservationResult reserve_seat(Rows& rows, const Identity& who, const Destination& destination,
                               const RoomPolicy& policy);

/// Whether the account is online, and no other opening is taking it to a room.
bool can_summon(Rows& rows, const Account& account);

/// Gives the account a seat in `room`, in place of any that it has reserved, and has it taken there
/// from wherever it is. Until it has entered, its own joins are refused. Needs the traveller.
void summon(Rows& rows, Account& account, RoomId room);

/// Needs the traveller, and changes nothing.
AccountLocation locate(Rows& rows, const Identity& who);

/// The player's account, or null if that stay in the room is over.
Account* find_stay(Rows& rows, RoomId room, const room::PlayerVisit& player);

/// Returns false if the seat was given up meanwhile: the room must then remove the player.
bool record_arrival(Rows& rows, RoomId room, const room::Arrival& arrival);
void record_departure(Rows& rows, RoomId room, const room::Departure& departure);
void record_readmission(Rows& rows, RoomId room, const room::LostArrival& readmission);
void record_delay(Rows& rows, RoomId room, const room::DepartureDelay& delay);

/// Gives up a seat that was not entered in time. An avatar in transit goes back. Needs the
/// traveller.
void expire_reservation(Rows& rows, Account& account);

/// Gives up every seat that the account has not entered. Needs the traveller.
void cancel_reservations(Rows& rows, Account& account, const char* reason);

/// For a room that has ended.
void free_seats(Rows& rows, RoomId room, const char* reason);

}  // namespace troupe::store

#pragma once

#include <optional>
#include <string>

#include "room/consequence.hpp"
#include "store/destination.hpp"
#include "store/logins.hpp"

/// Which room holds each account. A seat is first reserved here, and counts as entered once the
/// room has stored the player's arrival. A room's `seats` counts the accounts that name it as their
/// `room`, `next_room` or `previous_room`.
///
/// A function that takes an Account or an Identity needs it as need_account_with_rooms() adds it.
namespace troupe::store {

/// Where an account belongs now, and all that its session needs to take it there.
struct AccountLocation {
  std::string dismissal;  ///< If set, why this connection no longer has the account.
  std::string ban_reason;

  /// If the room ended while the seat was being reserved, only its id is set. The seat is then
  /// given up within a second.
  std::optional<Room> room;
  room::Attach attach;  ///< The input that gets the player into `room`.

  // How its last visit ended.
  RoomId left_room = 0;
  std::string left_reason;
  bool left_by_rules = false;  ///< See room::Departure::is_reason_from_game.
  Bytes settlement;

  room::Profile profile;
};

struct ReservationResult {
  std::string refusal;  ///< Empty on success.
  RoomId room = 0;      ///< With reason::summoned, the room that the account is summoned to.

  /// None if the player must first leave the room that it is in.
  std::optional<AccountLocation> location;
  bool has_opened_room = false;
};

/// Adds the account with all the rooms in which it has a seat.
void need_account_with_rooms(NeededRows& needs, const std::string& account);

/// Reserves a seat in the room that the player asks for. It also needs the destination.
ReservationResult reserve_seat(Rows& rows, const Identity& who, const Destination& destination,
                               const RoomPolicy& policy);

/// Whether the account is online, and is not summoned to a room already.
bool can_summon(Rows& rows, const Account& account);

/// Gives the account a seat in a room that a game has opened for its party, and has the player
/// taken there from wherever it is. The seat replaces any that the account has reserved. Until the
/// player has entered, its own joins are refused.
void summon(Rows& rows, Account& account, RoomId room);

/// Finds where the account belongs. It changes nothing.
AccountLocation locate(Rows& rows, const Identity& who);

/// The player's account, or null if that visit to the room is over.
Account* find_visitor(Rows& rows, RoomId room, const room::PlayerVisit& player);

// These four store what a room reports of a seat. They ignore a report about a visit that is over.

/// Returns false if the seat was given up meanwhile. The room must then remove the player.
bool record_arrival(Rows& rows, RoomId room, const room::Arrival& arrival);
void record_departure(Rows& rows, RoomId room, const room::Departure& departure);
void record_lost_arrival(Rows& rows, RoomId room, const room::LostArrival& lost);
void record_departure_delay(Rows& rows, RoomId room, const room::DepartureDelay& delay);

/// Gives up a seat that was not entered in time. A player who is between two rooms goes back.
void expire_reservation(Rows& rows, Account& account);

/// Gives up every seat that the account has not entered.
void cancel_reservations(Rows& rows, Account& account, const char* reason);

/// Ends all visits to a room that has ended. It must be among NeededRows::ending_rooms.
void free_seats(Rows& rows, RoomId room, const char* reason);

}  // namespace troupe::store

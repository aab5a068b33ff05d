#pragma once

#include <map>

#include "room/messages.hpp"
#include "store/model.hpp"

namespace troupe::store {

/// The amount of each item that an account holds.
using Balances = std::map<std::string, std::int64_t>;

/// An account's row. It names the one room that has the account's avatar, or that the avatar is on
/// its way to. Times are by the database's clock, in milliseconds since 1970.
struct Account {
  std::string name;
  bool is_guest = false;
  std::string issuer;        ///< The `iss` of the only tokens that may log it in, or empty.
  std::string display_name;  ///< As its last login gave it. May be empty.

  /// The value that `connection` had at its last login. A resume leaves it alone.
  std::int64_t login = 0;

  /// Rises with each login, resume and kick. Only the connection with this number has the account.
  std::int64_t connection = 0;

  /// The hash of its resume secret. It is empty after a kick, until the next login.
  std::string secret_hash;

  NodeId gateway = 0;  ///< 0 while it is offline.
  std::int64_t offline_since = 0;
  ObjectId player{};  ///< Its id, while it is online or has a room.

  RoomId room = 0;
  std::int64_t visit = 0;  ///< Rises each time that it is given a room.
  bool has_entered = false;

  // While it travels, it holds a seat in one of these rooms too.
  RoomId next_room = 0;      ///< Where it is going, until it has left `room`.
  RoomId previous_room = 0;  ///< Where it came from and can go back, until it has entered `room`.

  /// Not 0 while it holds a seat that it has not entered. This time only tells one reservation from
  /// the next. ReservationWatch decides when one has lasted too long.
  std::int64_t reserved_at = 0;

  /// The player may be in combat, or may need to resume, before it can enter.
  bool has_long_reservation = false;

  /// The room that a game has opened for the player's party, until the player has entered there or
  /// that seat is given up.
  RoomId summoned_to = 0;

  /// A packed room::EntryContext: how the player is to enter `room`.
  Bytes entry;

  /// A packed wire::Avatar: what the player carried out of its last room.
  Bytes avatar;
  std::int64_t avatar_saved_at = 0;
  RoomId avatar_room = 0;  ///< The room that saved it.

  /// That room was shared, and was neither locked nor finished.
  bool avatar_is_from_shared_room = false;

  // How its last visit ended.
  RoomId left_room = 0;
  std::string left_reason;
  bool left_by_rules = false;  ///< See room::Departure::is_reason_from_game.
  bool left_unseen = false;    ///< The player was offline then, and has not been told.
  Bytes settlement;

  Bytes loadout;
  std::int64_t banned_until = 0;
  std::string ban_reason;
  std::int64_t muted_until = 0;
  std::string mute_reason;

  /// If this equals `visit`, the profile changed on the player's way in, so its room has an old
  /// one.
  std::int64_t stale_profile_visit = 0;

  /// If this equals `visit`, the player's data was replaced, and its room has yet to take that.
  std::int64_t replaced_data_visit = 0;
  int replacements_in_inbox = 0;  ///< The ReplaceData items of that visit that are not taken yet.

  bool has_replaced_data() const { return room != 0 && replaced_data_visit == visit; }

  room::Profile profile(const Balances& balances) const;

  /// Gives up the player's id if nothing uses it. Call it after a change to `gateway` or `room`.
  void release_unused_id() {
    if (gateway == 0 && room == 0) player = ObjectId::none;
  }

  friend bool operator==(const Account&, const Account&) = default;
};

}  // namespace troupe::store

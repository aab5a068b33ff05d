#pragma once

#include <map>

#include "room/messages.hpp"
#include "store/model.hpp"

namespace troupe::store {

using Balances = std::map<std::string, std::int64_t>;

/// An account's row. It names the one room where the avatar is, or to which it is on its way.
struct Account {
  std::string name;
  bool is_guest = false;
  std::string issuer;        ///< The `iss` of the only tokens that may log it in, or empty.
  std::string display_name;  ///< As its last login gave it. May be empty.

  std::int64_t login = 0;
  std::int64_t connection = 0;
  std::string secret_hash;  ///< Empty after a kick, until the next login.
  NodeId gateway = 0;       ///< 0 while it is offline.
  std::int64_t offline_since = 0;
  ObjectId player{};  ///< Held while it is online or has a room.

  RoomId room = 0;
  std::int64_t visit = 0;  ///< Rises with each seat that it is given.
  bool has_entered = false;

  // While it travels, it holds a seat in one of these rooms too.
  RoomId next_room = 0;      ///< Where it is going, until it has left `room`.
  RoomId previous_room = 0;  ///< Where it came from and can go back, until it has entered `room`.

  /// Not 0 while it holds a seat that it has not entered. The time only tells one reservation from
  /// the next: ReservationWatch decides when one has lasted too long.
  std::int64_t reserved_at = 0;
  bool has_long_reservation =
      false;  ///< The player may be in combat, or need a resume, before it enters.

  /// The room that a game has opened for it, until it has entered there or that seat is given up.
  RoomId summoned_to = 0;

  Bytes entry;
  Bytes avatar;
  std::int64_t avatar_saved_at = 0;
  RoomId avatar_room = 0;                   ///< The room that saved it.
  bool avatar_is_from_shared_room = false;  ///< That room was shared, and its play was not over.

  // How its last stay ended.
  RoomId left_room = 0;
  std::string left_reason;
  bool left_by_rules = false;  ///< See room::Departure::is_reason_from_game.
  bool left_unseen = false;    ///< It was offline then.
  Bytes settlement;

  Bytes loadout;
  std::int64_t banned_until = 0;
  std::string ban_reason;
  std::int64_t muted_until = 0;
  std::string mute_reason;

  // Each of these counts only while it equals `stay`.
  std::int64_t stale_profile_visit = 0;  ///< Its profile changed before it had entered.
  std::int64_t replaced_data_visit =
      0;  ///< Its data was replaced, and its room has yet to take that.

  bool has_replaced_data() const { return room != 0 && replaced_data_visit == visit; }

  room::Profile profile(const Balances& balances) const;

  /// Call it after a change to `gateway` or `room`.
  void release_unused_id() {
    if (gateway == 0 && room == 0) player = ObjectId::none;
  }

  friend bool operator==(const Account&, const Account&) = default;
};

Bytes encode_loadout(const room::Loadout& loadout);
room::Loadout decode_loadout(const Bytes& bytes);

}  // namespace troupe::store

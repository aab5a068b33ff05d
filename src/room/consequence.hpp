#pragma once

#include <string>
#include <variant>

#include "room/input.hpp"
#include "troupe/core.hpp"

namespace troupe::room {

/// Names one visit of a player to a room. The database uses it to recognise a consequence of a
/// visit that has already ended, which must not change where the account is.
struct PlayerVisit {
  ObjectId player{};
  std::string account;
  std::int64_t visit = 0;
};

/// The player has entered the room.
struct Arrival {
  PlayerVisit who;
};

/// The player has left the room, or was turned away from it.
struct Departure {
  PlayerVisit who;
  Remove why;
  Bytes avatar;      ///< A packed wire::Avatar. If it is empty, the account keeps the one it has.
  Bytes settlement;  ///< A packed wire::Settlement, if the room has ended with one.

  /// The game's rules refused or kicked the player, and the reason is their own text. It may equal
  /// one of ours, but it means nothing to the engine. No other room of that name is tried.
  bool is_reason_from_game = false;
};

/// The database has the player in this room, but the checkpoint that the room fell back to does
/// not. The player may enter again.
struct LostArrival {
  PlayerVisit who;
};

/// The player's departure is delayed, so its reservation in the destination must be kept longer.
struct DepartureDelay {
  PlayerVisit who;
};

/// A reward that is to be added to the player's balances.
struct RewardGrant {
  PlayerVisit who;
  std::int64_t counter = 0;  ///< Together with the room and its epoch, it is the ledger's key.
  Amounts items;

  /// The session announces such a reward together with the settlement, so the room must not.
  bool is_from_settlement = false;
};

/// New data for the player's account.
struct DataChange {
  PlayerVisit who;
  Value data;
};

/// Something that a tick does outside its room. It is stored in the same transaction as the tick's
/// journal. The machine makes consequences from the rules' requests and from changes of its seats.
using Consequence = std::variant<Arrival, Departure, LostArrival, RewardGrant, DepartureDelay,
                                 DataChange, Transfer, Mail, Tell, OpenRoom, Reply>;

}  // namespace troupe::room

#pragma once

#include <string>
#include <variant>

#include "room/input.hpp"
#include "troupe/core.hpp"

namespace troupe::room {

/// A player in one stay. What names an earlier stay leaves the account's room alone.
struct PlayerVisit {
  ObjectId player{};
  std::string account;
  std::int64_t visit = 0;
};

struct Arrival {
  PlayerVisit who;
};

struct Departure {
  PlayerVisit who;
  Remove why;
  Bytes avatar;      ///< A packed Avatar. If empty, the stored one stays.
  Bytes settlement;  ///< A packed Settlement, if the room ended in one.

  /// The reason is the game's own text, as it refused or kicked the player. It may equal one of
  /// ours, and means nothing to the store or the session. No other room of that name is tried.
  bool is_reason_from_game = false;
};

/// The store has the player in this room, but the checkpoint does not. It may enter again.
struct LostArrival {
  PlayerVisit who;
};

/// Combat delays the player's leave, so the seat that it has reserved elsewhere must be kept.
struct DepartureDelay {
  PlayerVisit who;
};

struct RewardGrant {
  PlayerVisit who;
  std::int64_t counter = 0;  ///< With the room and its epoch, the ledger's key.
  Amounts items;
};

struct DataChange {
  PlayerVisit who;
  Value data;
};

/// What a tick does outside its room. It is stored in the same transaction as the tick's journal.
using Consequence = std::variant<Arrival, Departure, LostArrival, RewardGrant, DepartureDelay,
                                 DataChange, Transfer, Mail, Tell, OpenRoom, Reply>;

}  // namespace troupe::room

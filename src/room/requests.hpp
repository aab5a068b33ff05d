#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/amount.hpp"
#include "core/object_id.hpp"
#include "value/value.hpp"

/// What a room can ask of accounts, of other rooms and of the cluster. A request is stored in the
/// same transaction as its tick, and takes effect only then.
namespace troupe::room {

/// Never reused. 0 means none.
using RoomId = std::int64_t;

namespace limit {
inline constexpr std::size_t name_bytes = 64;           ///< Of a message, a timer or an item.
inline constexpr std::size_t address_bytes = 160;       ///< Also of a refusal's reason.
inline constexpr std::size_t message_bytes = 64 << 10;  ///< Also of mail, answers and parameters.
inline constexpr std::size_t context_bytes = 4 << 10;
inline constexpr std::size_t player_data_bytes = 64 << 10;
inline constexpr std::size_t transfer_accounts = 100;
inline constexpr std::size_t items = 100;  ///< For one account, in one payment or transfer.
inline constexpr std::size_t party = 100;
}  // namespace limit

/// A name that says what this is about, and the game's own data.
struct Message {
  std::string name;
  Value value;
};

/// What a message or a call came to.
struct Result {
  Value value;
  std::string refusal;  ///< The reason, or empty if it was not refused.
};

/// Paid exactly once, and only to a player who is still in the room.
struct Reward {
  ObjectId player{};
  Amounts items;
};

/// Replaces the data of a player who is in the room. The next room that it enters gets this.
struct SaveData {
  ObjectId player{};
  Value data;
};

/// Changes the balances of any accounts: all of them, or none if one would fall below zero. The
/// room gets one TransferResult.
struct Transfer {
  struct Change {
    std::string account;
    Amounts items;
  };

  std::vector<Change> changes;
  Value context;  ///< Comes back with the result.

  // The machine sets these.
  std::int64_t id = 0;
  std::int64_t counter = 0;  ///< With the room and its epoch, the ledger's key.
};

/// Arrives exactly once, and in order for each sender and receiver, or comes back as Undelivered.
struct Mail {
  std::string address;  ///< A room's id in digits, or a service's `name` or `name/key`.
  Message message;
};

/// A message to a player wherever it is. It arrives at most once.
struct Tell {
  std::string account;  ///< Empty for all who are online.
  Message message;
};

/// Opens a room and takes the party there. The room that asked gets one OpenResult.
struct OpenRoom {
  std::string blueprint;
  Value params;
  std::vector<std::string> party;
  Value context;  ///< Comes back with the result.
};

/// Answers a Call.
struct Reply {
  std::int64_t call = 0;
  Result result;
};

using Request = std::variant<Reward, SaveData, Transfer, Mail, Tell, OpenRoom, Reply>;

/// Throws BadValue, naming the cause, if it is past a limit or can never succeed.
void check(const Request& request);
void check(const Message& message);
void check(const Result& result);

/// Throws BadValue unless the name is plain text of 1 to limit::name_bytes bytes.
void check_name(std::string_view what, std::string_view name);

}  // namespace troupe::room

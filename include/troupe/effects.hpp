#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "troupe/core.hpp"
#include "troupe/grid.hpp"
#include "troupe/value.hpp"

namespace troupe::room {

// What a room can ask of accounts, of other rooms and of the cluster. A request is stored in the
// same transaction as its tick, and takes effect only then.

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

// What reaches a room from elsewhere than its players. Each is an input in its journal, so a room
// still replays alone.

struct ReceivedMail {
  std::string from;  ///< An address to reply to. Empty for the backend.
  Message message;
};

/// This room's own mail, which had nowhere to go.
struct Undelivered {
  Mail mail;
};

/// A client's call to a service. The service answers it with a Reply in the same tick.
struct Call {
  std::int64_t id = 0;
  std::string caller;
  bool is_muted = false;
  Message message;           ///< Its value has passed value::check_untrusted().
  std::string display_name;  ///< The caller's, if it has one.
};

struct TransferResult {
  std::int64_t id = 0;
  std::string refusal;  ///< Empty if it is stored.
  Value context;
};

struct OpenResult {
  RoomId room = 0;                   ///< 0 if none could be opened.
  std::vector<std::string> missing;  ///< Those of the party who could not come.
  Value context;
};

/// The store has other data for this player than the room has, as when an operator replaced it.
struct ReplaceData {
  ObjectId player{};
  Value data;
};

/// An operator's replacement for the state that Simulation::inspect() gives.
struct ReplaceState {
  Value state;
};

using InboxItem = std::variant<ReceivedMail, Undelivered, Call, TransferResult, OpenResult,
                               ReplaceData, ReplaceState>;

/// Rises within a login, from 1.
using InputNumber = std::uint32_t;

/// What a tick asks of the world outside the rules.
struct Effects {
  struct Refusal {
    ObjectId player{};
    InputNumber input = 0;
    const char* reason = "";  ///< A string literal.
  };

  using Reward = room::Reward;

  /// The player stays until the destination has a seat; then leave() is called.
  struct Portal {
    ObjectId player{};
    std::string destination;
    std::optional<grid::Cell> arrival;
  };

  /// Ends the room, once its transfers are answered. Each of its players gets the rewards.
  struct Settlement {
    std::string result;
    std::int64_t score = 0;
    std::uint32_t seconds = 0;
    Amounts rewards;
  };

  /// Reaches the player after the tick's frames. For ObjectId::none, it reaches all in the room.
  struct Send {
    ObjectId player{};
    Message message;
  };

  /// Answers a player's message, after all that the tick sends. Without one, the answer is nil.
  struct Answer {
    ObjectId player{};
    InputNumber input = 0;
    Result result;
  };

  /// Takes the player out in the next tick, or once its transfers are answered.
  struct Kick {
    ObjectId player{};
    std::string reason;
  };

  /// A line for the node's log. Errors are counted too.
  struct LogLine {
    std::string text;
    bool is_error = false;
  };

  std::vector<Refusal> refusals;
  std::vector<Reward> rewards;
  std::vector<Portal> portals;
  std::optional<Settlement> settlement;

  /// True locks the room and false unlocks it, until it is set again. Nobody enters a locked room,
  /// and a join by name finds or opens another. Those who are in it can still resume.
  std::optional<bool> locked;

  /// These apply in their order. Those that are here when leave() returns still count for the
  /// player who leaves. One that check() refuses ends the room.
  std::vector<Request> requests;

  std::vector<Send> sends;
  std::vector<Answer> answers;
  std::vector<Kick> kicks;
  std::vector<LogLine> log;
  std::vector<ReceivedMail> refused_mail;  ///< It goes back to its senders as undelivered.

  /// How many of the tick's last inbox items were not handled, because its work ran out. They come
  /// again in the next tick.
  std::size_t postponed_items = 0;

  /// Adds the other's to these. Its settlement and its `locked`, if set, replace these ones.
  void append(Effects other);

  /// Keeps the memory for the next tick.
  void clear();
};

}  // namespace troupe::room

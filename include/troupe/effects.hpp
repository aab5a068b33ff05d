#pragma once

// All that passes between a room's rules and the rest of the cluster, apart from players' inputs
// and frames: the requests that a tick makes, the inbox items that it gets, and its other effects.

#include <cstddef>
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

/// Identifies a room in the whole cluster, and is never used again. 0 means no room.
using RoomId = std::int64_t;

/// An input's sequence number. A client counts its inputs from 1 within each login.
using InputNumber = std::uint32_t;

/// The limits that check() enforces.
namespace limit {
inline constexpr std::size_t name_bytes = 64;           ///< A message's, timer's or item's name.
inline constexpr std::size_t address_bytes = 160;       ///< An address, or a refusal's reason.
inline constexpr std::size_t message_bytes = 64 << 10;  ///< A message, an answer or `params`.
inline constexpr std::size_t context_bytes = 4 << 10;   ///< A request's `context`.
inline constexpr std::size_t player_data_bytes = 64 << 10;
inline constexpr std::size_t transfer_accounts = 100;  ///< The accounts in one transfer.
inline constexpr std::size_t items = 100;  ///< The items for one account in a reward or transfer.
inline constexpr std::size_t party = 100;  ///< The players in one OpenRoom request.
}  // namespace limit

/// A game's own data, with a name that tells the receiver what it is about.
struct Message {
  std::string name;
  Value value;
};

/// The answer to a player's message or to a call: either a value or a refusal.
struct Result {
  Value value;
  std::string refusal;  ///< The reason for refusing, or empty if it was not refused.
};

// Requests. A request is stored in the same transaction as the tick that made it, and takes effect
// only then.

/// Adds to a player's balances, exactly once. It is ignored if the player is no longer in the room.
struct Reward {
  ObjectId player{};
  Amounts items;
};

/// Replaces the data of a player who is in the room. The next room that it enters gets this data.
struct SaveData {
  ObjectId player{};
  Value data;
};

/// Changes the balances of any accounts, online or not. Either all changes are made, or none is, as
/// when a balance would fall below zero. The room then gets one TransferResult.
struct Transfer {
  struct Change {
    std::string account;
    Amounts items;  ///< A negative amount is taken away.
  };

  std::vector<Change> changes;
  Value context;  ///< Any value. It comes back in the result.

  // The engine sets these two.
  std::int64_t id = 0;       ///< Comes back in the result.
  std::int64_t counter = 0;  ///< Together with the room and its epoch, it is the ledger's key.
};

/// A message to another room or to a service. It arrives exactly once, and in order for each pair
/// of sender and receiver, or else it comes back as Undelivered.
struct Mail {
  std::string address;  ///< A room's id in digits, or a service's `name` or `name/key`.
  Message message;
};

/// A message to a player, whichever room it is in. It arrives at most once.
struct Tell {
  std::string account;  ///< If it is empty, the message goes to all who are online.
  Message message;
};

/// Opens a private room and takes a party there. The room that asked gets one OpenResult.
struct OpenRoom {
  std::string blueprint;           ///< The name of a row of `rooms.csv`.
  Value params;                    ///< The new room gets them as Origin::params.
  std::vector<std::string> party;  ///< The players' account names.
  Value context;                   ///< Any value. It comes back in the result.
};

/// A service's answer to a Call.
struct Reply {
  std::int64_t call = 0;  ///< The call's id.
  Result result;
};

using Request = std::variant<Reward, SaveData, Transfer, Mail, Tell, OpenRoom, Reply>;

/// Each throws BadValue, which names the cause, if its argument is past a limit or can never
/// succeed. Such an effect would end the room, so check one that is made from a client's data.
void check(const Request& request);
void check(const Message& message);
void check(const Result& result);

// Inbox items. These reach a room from elsewhere than its players. Each is recorded in the room's
// journal, so the room can be replayed on its own.

/// Mail from another room, from a service or from the game's backend.
struct ReceivedMail {
  std::string from;  ///< The address to reply to. It is empty for mail from the backend.
  Message message;
};

/// Mail that this room sent, and that could not be delivered.
struct Undelivered {
  Mail mail;
};

/// A client's call to a service. The service answers it with a Reply in the same tick.
struct Call {
  std::int64_t id = 0;
  std::string caller;        ///< The caller's account name.
  bool is_muted = false;     ///< An operator has muted the caller.
  Message message;           ///< Its value is well formed, but a client chose it.
  std::string display_name;  ///< The caller's display name, or empty.
};

/// The result of one of this room's Transfer requests.
struct TransferResult {
  std::int64_t id = 0;
  std::string refusal;  ///< Why no balance was changed, or empty if the transfer is stored.
  Value context;
};

/// The result of one of this room's OpenRoom requests.
struct OpenResult {
  RoomId room = 0;                   ///< The new room, or 0 if none could be opened.
  std::vector<std::string> missing;  ///< The members of the party who could not come.
  Value context;
};

/// An operator has replaced the data of a player who is in this room.
struct ReplaceData {
  ObjectId player{};
  Value data;
};

/// An operator's replacement for a service's state, in the form that Simulation::inspect() gives.
struct ReplaceState {
  Value state;
};

using InboxItem = std::variant<ReceivedMail, Undelivered, Call, TransferResult, OpenResult,
                               ReplaceData, ReplaceState>;

/// Collects all that the rules ask of the engine in one tick. The rules only add to it.
struct Effects {
  /// Tells a player that one of its inputs was not carried out.
  struct Refusal {
    ObjectId player{};
    InputNumber input = 0;
    const char* reason = "";  ///< It must be a string literal.
  };

  using Reward = room::Reward;

  /// Sends a player to another room. The player stays here until a seat is reserved for it there,
  /// and only then is Simulation::leave() called.
  struct Portal {
    ObjectId player{};
    std::string destination;            ///< The name of a row of `rooms.csv`.
    std::optional<grid::Cell> arrival;  ///< The destination gets it as Entrant::arrival.
  };

  /// Ends the room, as soon as all its transfers have their results.
  struct Settlement {
    std::string result;
    std::int64_t score = 0;
    std::uint32_t seconds = 0;
    Amounts rewards;  ///< Each player who is then in the room gets these.
  };

  /// A message to a player in this room. It arrives after the tick's frames.
  struct Send {
    ObjectId player{};  ///< ObjectId::none sends it to all players in the room.
    Message message;
  };

  /// Answers a player's message, and arrives after all else that the tick sends. If the rules add
  /// no answer, the player gets nil.
  struct Answer {
    ObjectId player{};
    InputNumber input = 0;
    Result result;
  };

  /// Takes a player out of the room in the next tick, or as soon as its transfers have their
  /// results.
  struct Kick {
    ObjectId player{};
    std::string reason;
  };

  /// A line for the node's log.
  struct LogLine {
    std::string text;
    bool is_error = false;  ///< Errors are also counted in the node's metrics.

    /// The error would have ended the room, had the rules not undone the work that caused it. A
    /// rehearsal of the content's scripts fails at such a line.
    bool is_fault = false;
  };

  std::vector<Refusal> refusals;
  std::vector<Reward> rewards;  ///< They are paid at the end of the tick.
  std::vector<Portal> portals;
  std::optional<Settlement> settlement;

  /// True locks the room and false unlocks it, until a later tick sets this again. Nobody enters a
  /// locked room, and a join by name finds or opens another. Its own players can still resume.
  std::optional<bool> locked;

  /// Requests take effect in this order. One that is here when Simulation::leave() returns still
  /// counts for the player who leaves. One that check() refuses ends the room.
  std::vector<Request> requests;

  std::vector<Send> sends;
  std::vector<Answer> answers;
  std::vector<Kick> kicks;
  std::vector<LogLine> log;
  std::vector<ReceivedMail> refused_mail;  ///< It goes back to its senders as Undelivered.

  /// How many inbox items, counted from the tick's last one, the rules have left unhandled to keep
  /// the tick short. Those come again in the next tick. If Simulation::handle_inbox() adds 1 for
  /// its item, the engine postpones the items after it too.
  std::size_t postponed_items = 0;

  /// Adds the other's effects to these. If it has a settlement or `locked`, they replace these.
  void append(Effects other);

  /// Removes all effects, but keeps the lists' memory for the next tick.
  void clear();
};

}  // namespace troupe::room

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grid/cell.hpp"
#include "room/inbox.hpp"

namespace troupe::room {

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

#pragma once

#include <optional>
#include <variant>

#include "room/messages.hpp"
#include "store/transaction.hpp"

namespace troupe::store {

struct Checkpoint {
  Tick tick = 0;
  std::string content;
  Bytes state;
  Tick keep_from = 0;        ///< History before the last checkpoint up to this tick may go.
  bool follows_gap = false;  ///< The stored journal does not lead to it; any past it is void.
};

/// Gives the room, frozen at its last checkpoint, to `to`, or to the least loaded other node.
struct Handover {
  NodeId to = 0;
};

struct Closing {
  std::string failure;  ///< What the room's code threw, if it did.
};

/// Closes the room, unless a seat in it is reserved.
struct Retirement {};

/// One or more ticks of one room. All of it is stored in one transaction, or none.
struct Record {
  RoomProgress progress;
  Epoch epoch = 0;
  Bytes journal;
  std::vector<Checkpoint> checkpoints;
  std::vector<room::Consequence> consequences;
  int opened_with_state_version = 0;  ///< Set in an epoch's first record.
  bool is_proven = false;             ///< It has run for a while, so past crashes are forgiven.

  /// The room stands still until this is answered. All but a closing come with a checkpoint.
  std::variant<std::monostate, Handover, Closing, Retirement> ending;

  /// Whether it changes what nodes share, and so needs a Transaction and an answer.
  bool is_shared() const {
    return !consequences.empty() || opened_with_state_version != 0 || is_proven ||
           ending.index() != 0;
  }

  bool is_only_progress() const { return journal.empty() && checkpoints.empty() && !is_shared(); }

  /// Returns whether there was one.
  bool cancel_handover() {
    if (!std::holds_alternative<Handover>(ending)) return false;
    ending = {};
    return true;
  }
};

/// What became of a record's shared part.
struct Receipt {
  struct Paid {
    ObjectId player{};
    Amounts items;
    room::Profile profile;
  };

  enum class Ending : std::uint8_t { not_asked, refused, done };

  RoomId room = 0;
  std::vector<Paid> paid;
  std::vector<room::Guest> departed;
  std::vector<room::Guest> unseated;  ///< They entered after their seats were given up.
  std::size_t consequences = 0;
  Ending ending = Ending::not_asked;
  NodeId new_owner = 0;
};

/// Writes the journal and the checkpoints, which only the room's owner touches.
void write_history(Database& db, const Record& record);

Receipt write_shared(Transaction& tx, NodeId owner, const Record& record);

}  // namespace troupe::store

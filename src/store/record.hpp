#pragma once

#include <optional>
#include <variant>

#include "room/kind.hpp"
#include "store/placement.hpp"
#include "store/rows.hpp"

/// What a room's ticks give the database, and what that does to accounts and to the room's row.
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
  OrderId order = 0;  ///< The one that asked for it, if any.
};

/// Gives away a room that this node has not opened, because it lacks rules that `content` names.
struct Decline {
  std::string content;
};

struct Closing {
  std::string failure;  ///< Empty unless the room has failed.
};

/// Closes the room, unless a seat in it is reserved.
struct Retirement {};

using Ending = std::variant<Handover, Decline, Closing, Retirement>;

/// What a room's row takes from the content that the room plays on.
struct RoomSettings {
  std::string content;
  int tick_ms = 0;
  int capacity = 0;
  bool needs_ticket = false;
  bool needs_portal = false;
};

/// One or more ticks of one room. All of it is stored in one transaction, or none.
struct Record {
  RoomProgress progress;
  Epoch epoch = 0;
  Bytes journal;
  std::vector<Checkpoint> checkpoints;
  std::vector<room::Consequence> consequences;
  std::vector<OrderId> orders;  ///< Those of the room's inbox that these ticks applied.

  int opened_with_state_version = 0;  ///< Set in an epoch's first record.
  bool is_rewound = false;            ///< The epoch began without the stored journal.
  bool is_proven = false;             ///< It has run for a while, so past crashes are forgiven.

  // An epoch's first record has the first two, and a later one has what has changed.
  std::optional<bool> locked;
  std::optional<RoomSettings> settings;
  std::string declined_content;
  std::string content_refusal;  ///< Goes with `declined_content`.

  /// The room stands still until this is answered. A handover or a retirement has a checkpoint.
  std::optional<Ending> ending;

  template <class Kind>
  bool ends_in() const {
    return ending && std::holds_alternative<Kind>(*ending);
  }

  bool changes_room_row() const {
    return opened_with_state_version != 0 || is_proven || ending || locked.has_value() ||
           settings || !declined_content.empty();
  }

  /// Whether its room waits for a Receipt.
  bool needs_receipt() const { return !consequences.empty() || changes_room_row(); }

  /// Whether a player waits for it. Rewards and journals can wait for the periodic commit.
  bool is_urgent() const;

  bool is_only_progress() const {
    return journal.empty() && checkpoints.empty() && orders.empty() && !needs_receipt();
  }

  /// Returns whether there was one.
  bool cancel_handover();
};

/// What became of a record.
struct Receipt {
  struct Paid {
    ObjectId player{};
    Amounts items;
    room::Profile profile;
  };

  enum class Ending : std::uint8_t {
    none,
    refused,  ///< The room goes on here.
    done,     ///< The room is no longer this node's, whether or not it asked for that.
  };

  RoomId room = 0;
  std::vector<Paid> paid;
  std::vector<room::Guest> departed;
  std::vector<room::Guest> unseated;  ///< They entered after their seats were given up.
  std::size_t consequences = 0;
  Ending ending = Ending::none;
  NodeId new_owner = 0;
};

RoomSettings settings_of(const room::Origin& origin);

void need_record(Needs& needs, const Record& record);

/// Applies all but the journal and the checkpoints, for the room's owner.
Receipt apply_record(Rows& rows, NodeId owner, const Record& record, Placement& placement);

}  // namespace troupe::store

#pragma once

#include <optional>
#include <variant>

#include "store/services.hpp"
#include "troupe/kind.hpp"

/// What a room's ticks give the database, and what that does to accounts and to the room's row.
namespace troupe::store {

struct Checkpoint {
  Tick tick = 0;
  std::string content;
  Bytes state;
  Tick keep_from = 0;        ///< History before the last checkpoint up to this tick may go.
  bool follows_gap = false;  ///< The stored journal does not lead to it; any past it is void.
  bool is_interim = false;   ///< It only goes with a commit, and the room's next one replaces it.
  bool is_delta = false;     ///< `state` is a delta. See CheckpointDeltas.
};

/// Gives the room, frozen at its last checkpoint, to `to`, or to the least loaded other node.
struct MoveRequest {
  NodeId to = 0;
  CommandId command = 0;  ///< The one that asked for it, if any.
};

/// Gives away a room that this node has not opened, because it lacks rules that `content` names.
struct ReassignRequest {
  std::string content;
};

struct CloseRequest {
  std::string failure;  ///< Empty unless the room has failed.
  Suspects suspects;    ///< Of a service that has failed.
};

/// Closes the room, unless a seat in it is reserved.
struct RetireRequest {};

using Ending =
    std::variant<MoveRequest, ReassignRequest, CloseRequest, RetireRequest, SleepRequest>;

/// What a room's row takes from the content that the room plays on.
struct RoomSettings {
  std::string content;
  int tick_ms = 0;
  int capacity = 0;
  bool needs_ticket = false;
  bool needs_portal = false;
};

struct TakenItem {
  InboxItemId id = 0;
  Caller caller;  ///< Of a call. It gets the Reply that has the item's id, or else nil.
};

/// One or more ticks of one room. All of it is stored in one transaction, or none.
struct RoomRecord {
  RoomProgress progress;
  Epoch epoch = 0;
  Bytes journal;
  std::vector<Checkpoint> checkpoints;
  std::vector<room::Consequence> consequences;
  std::vector<CommandId> commands;  ///< Those of the room's inbox that these ticks applied.

  std::string address;  ///< Of a service.
  std::vector<TakenItem> taken;
  std::vector<room::ReceivedMail> unread_mail;
  std::set<std::string> accounts_to_refresh;  ///< Accounts whose profiles the receipt is to bring.
  std::set<std::string>
      accounts_with_replaced_data;  ///< Accounts for which the room has taken a ReplaceData.

  bool has_requested_checkpoint = false;  ///< It has the checkpoint that the backlog asked for.

  int opened_with_state_version = 0;  ///< Set in an epoch's first record.
  bool is_rewound = false;            ///< The epoch began without the stored journal.
  bool has_run_stably = false;        ///< It has run for a while, so past crashes are forgiven.

  // An epoch's first record has the first two, and a later one has what has changed.
  std::optional<bool> locked;
  std::optional<RoomSettings> settings;
  std::string declined_content;
  std::string content_refusal;  ///< Goes with `declined_content`.

  /// The room stands still until this is answered. All but a closing and a decline have a
  /// checkpoint.
  std::optional<Ending> ending;

  template <class Kind>
  bool ends_in() const {
    return ending && std::holds_alternative<Kind>(*ending);
  }

  bool changes_room_row() const {
    return opened_with_state_version != 0 || has_run_stably || ending || locked.has_value() ||
           settings || !declined_content.empty();
  }

  /// Whether its room waits for a Receipt.
  bool needs_receipt() const {
    return !consequences.empty() || !taken.empty() || !accounts_to_refresh.empty() ||
           changes_room_row();
  }

  /// Whether it has taken an item, or has a consequence that its rules asked for.
  bool has_requests() const;

  bool has_failed() const {
    return ends_in<CloseRequest>() && !std::get<CloseRequest>(*ending).failure.empty();
  }

  /// What its consequences cost while they wait: 1 for each, and 1 more for each KiB of a message.
  /// Changes of players' data replace each other, and so cost nothing.
  std::size_t weight() const;

  /// Whether a player or a room waits for it. Rewards, players' data and journals can wait for the
  /// periodic commit.
  bool is_urgent() const;

  bool is_only_progress() const {
    return journal.empty() && checkpoints.empty() && commands.empty() && !needs_receipt();
  }

  /// Returns whether there was one.
  bool cancel_move();
};

/// What became of a record.
struct CommitReceipt {
  /// A player's profile as this commit leaves it. There are no items if it only brings that.
  struct ProfileUpdate {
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
  std::vector<ProfileUpdate> profile_updates;
  std::vector<room::PlayerVisit> arrived;  ///< The arrivals that were accepted.
  std::vector<room::PlayerVisit> departed;
  std::vector<room::PlayerVisit> unseated;  ///< They entered after their seats were given up.
  std::size_t weight = 0;                   ///< Of the record.
  std::size_t taken = 0;                    ///< The count of its items.
  std::int64_t last_transfer = 0;           ///< The id of the last one that it had.
  Ending ending = Ending::none;
  NodeId new_owner = 0;
};

RoomSettings settings_of(const room::Origin& origin);

void need_record(NeededRows& needs, const RoomRecord& record);

/// Applies all but the journal and the checkpoints, for the room's owner.
CommitReceipt apply_record(Rows& rows, NodeId owner, const RoomRecord& record,
                           const RoomPolicy& policy);

}  // namespace troupe::store

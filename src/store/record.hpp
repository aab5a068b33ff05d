#pragma once

#include <optional>
#include <variant>

#include "store/services.hpp"
#include "troupe/kind.hpp"

/// What a room sends to the database, and the answer that it gets.
namespace troupe::store {

/// A room's whole state after one tick.
struct Checkpoint {
  Tick tick = 0;
  std::string content;
  Bytes state;

  /// The history may be deleted up to the last checkpoint at or before this tick.
  Tick keep_from = 0;

  /// The stored journal does not lead to this state. Any journal past its tick is deleted.
  bool follows_gap = false;

  /// It was written only because a commit had requests. The room's next checkpoint replaces it.
  bool is_interim = false;

  bool is_delta = false;  ///< `state` is a delta. See CheckpointDeltas.
};

/// Gives the room to the node `to`, or to the least loaded other node. The room has stopped at the
/// record's checkpoint.
struct MoveRequest {
  NodeId to = 0;
  CommandId command = 0;  ///< The command that asked for the move, if any.
};

/// Gives away a room that this node has not opened, because it lacks rules that `content` names.
struct ReassignRequest {
  std::string content;
};

struct CloseRequest {
  std::string failure;  ///< Empty unless the room has failed.
  Suspects suspects;    ///< Only for a service that has failed.
};

/// Closes the room, unless a seat in it is reserved.
struct RetireRequest {};

/// How a room asks to stop running on this node.
using Ending =
    std::variant<MoveRequest, ReassignRequest, CloseRequest, RetireRequest, SleepRequest>;

/// What a room's row takes from the content that the room uses.
struct RoomSettings {
  std::string content;
  int tick_ms = 0;
  int capacity = 0;
  bool needs_ticket = false;
  bool needs_portal = false;
};

/// An item of the room's inbox that a tick has taken.
struct TakenItem {
  InboxItemId id = 0;

  /// If the item is a call, the caller gets the room::Reply that has the item's id, or else nil.
  Caller caller;
};

/// One or more ticks of one room. All of it is stored in one transaction, or none.
struct RoomRecord {
  RoomProgress progress;
  Epoch epoch = 0;
  Bytes journal;
  std::vector<Checkpoint> checkpoints;
  std::vector<room::Consequence> consequences;
  std::vector<CommandId> commands;  ///< The commands that these ticks have carried out.

  std::string address;  ///< Set if the room is a service.
  std::vector<TakenItem> taken;

  /// Taken mail for which the room has no use. It goes back.
  std::vector<room::ReceivedMail> unread_mail;

  /// The receipt is to bring the profiles of these accounts.
  std::set<std::string> accounts_to_refresh;

  /// An account is here once for each ReplaceData that the room has taken for it.
  std::multiset<std::string> accounts_with_replaced_data;

  bool has_requested_checkpoint = false;  ///< It has the checkpoint that the backlog asked for.

  int opened_with_state_version = 0;  ///< Set in an epoch's first record.
  bool is_rewound = false;            ///< The epoch began without the stored journal.
  bool has_run_stably = false;  ///< It has run for a while, so its earlier crashes no longer count.

  // An epoch's first record has `locked` and `settings`. A later one has only what has changed.
  std::optional<bool> locked;
  std::optional<RoomSettings> settings;
  std::string declined_content;
  std::string content_refusal;  ///< Goes with `declined_content`.

  /// The room stands still until its receipt answers this. The record has a checkpoint, unless this
  /// is a CloseRequest or a ReassignRequest.
  std::optional<Ending> ending;

  template <class Kind>
  bool ends_in() const {
    return ending && std::holds_alternative<Kind>(*ending);
  }

  bool changes_room_row() const {
    return opened_with_state_version != 0 || has_run_stably || ending || locked.has_value() ||
           settings || !declined_content.empty();
  }

  /// Whether its room waits for a CommitReceipt.
  bool needs_receipt() const {
    return !consequences.empty() || !taken.empty() || !accounts_to_refresh.empty() ||
           changes_room_row();
  }

  /// Whether it has taken an item, or has a consequence that the room's rules asked for. Such a
  /// record is stored only together with a checkpoint. See Backlog.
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

  /// Takes back the record's MoveRequest, and returns whether it had one.
  bool cancel_move();
};

/// Tells a room that its record is stored, and what came of it.
struct CommitReceipt {
  /// A player's profile after this commit, with the items that the commit gave it, if any.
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

  /// They entered after their seats were given up, so the room must remove them.
  std::vector<room::PlayerVisit> unseated;

  std::size_t weight = 0;          ///< RoomRecord::weight() of the record.
  std::size_t taken = 0;           ///< How many inbox items the record had taken.
  std::int64_t last_transfer = 0;  ///< The id of the record's last transfer.
  Ending ending = Ending::none;
  NodeId new_owner = 0;
};

RoomSettings settings_of(const room::Origin& origin);

void need_record(NeededRows& needs, const RoomRecord& record);

/// Applies the record to the rows, except for its journal and its checkpoints. `owner` is the node
/// that sent it.
CommitReceipt apply_record(Rows& rows, NodeId owner, const RoomRecord& record,
                           const RoomPolicy& policy);

}  // namespace troupe::store

#pragma once

#include <map>
#include <string>
#include <vector>

#include "room/consequence.hpp"
#include "store/timing.hpp"
#include "troupe/core.hpp"

/// The database's rows as structs. Times are by the database's clock, in milliseconds since 1970.
namespace troupe::store {

using room::Epoch;
using room::RoomId;

/// Names one generation of a node, which lasts from its joining until it is marked dead. The id is
/// random and is never used again. 0 means none.
using NodeId = std::int64_t;

using CommandId = std::int64_t;
using InboxItemId = std::int64_t;

struct Address {
  std::string host;
  std::uint16_t port = 0;

  friend bool operator==(const Address&, const Address&) = default;
};

/// A draining node gives its rooms and clients to the others. A stopping one does so too, and then
/// exits.
enum class NodeState : std::uint8_t { live, draining, stopping };
const char* name_of(NodeState state);

/// Says that a node cannot run one kind of room on one version of the content, because that names
/// rules which the node's program lacks.
struct MissingRules {
  std::string content;
  std::string kind;

  friend bool operator==(const MissingRules&, const MissingRules&) = default;
};

/// What a node says of itself with each heartbeat.
struct NodeReport {
  NodeState state = NodeState::live;  ///< The one that the node is acting on.
  std::string content;
  bool is_busy = false;
  bool can_store = true;   ///< Its last attempt to store its rooms succeeded.
  bool is_storing = true;  ///< It can store, and no other client's locks hold its commits up.

  /// It gave up its rooms because it could not store them, and has stored none since.
  bool has_given_up = false;

  std::vector<MissingRules> missing_rules;
  std::int64_t written_at = 0;  ///< Only shown to operators. No decision depends on it.
  std::int64_t lease_ms = 0;
  std::int64_t sessions = 0;
  std::int64_t links = 0;
  std::int64_t rooms = 0;
  std::int64_t seats = 0;
  std::int64_t load = 0;  ///< Microseconds of processor time that its rooms take per second.

  // These count from the node's start.
  std::int64_t ticks = 0;
  std::int64_t tick_us = 0;
  std::int64_t frames = 0;
  std::int64_t bytes_sent = 0;
};

/// One generation of a node.
struct Node {
  NodeId id = 0;
  std::string name;
  std::int64_t generation = 0;
  NodeState state = NodeState::live;
  bool is_gateway = true;

  /// The kinds that it hosts, each with the newest state version that it reads.
  std::map<std::string, int> kinds;

  Address address;
  Address cluster_address;
  std::string console_url;
  std::int64_t pid = 0;
  std::string process_token;  ///< Marks the database connections of the node's process.
  std::string release;
  std::int64_t started_at = 0;
  std::int64_t lease_counter = 0;  ///< Rises with each of its heartbeats.
  NodeReport report;

  /// This node has not seen the lease counter move lately. It is not stored.
  bool is_late = false;

  /// A node that is not healthy may be about to lose its rooms.
  bool is_healthy() const { return !is_late && report.can_store; }

  bool takes_rooms() const { return state == NodeState::live && !kinds.empty(); }
  bool takes_clients() const { return state == NodeState::live && is_gateway; }

  /// Whether it can restore that state of a room, and has the rules that the content names.
  bool can_run(const std::string& kind, int state_version, const std::string& content) const;
};

/// A room is closed when this many of its owners in a row have died soon after it started there. It
/// is most likely what kills them.
inline constexpr int max_crashes = 6;

/// A room that has not ended. Its state is not here, but in its checkpoints and its journal.
struct Room {
  RoomId id = 0;
  std::string name;
  std::string blueprint;
  std::string kind;
  std::string content;  ///< The hash of the content that it plays on.
  std::uint64_t seed = 0;
  bool is_private = false;
  bool needs_ticket = false;
  std::string creator;  ///< The account whose limit of rooms it counts toward, if any.
  int capacity = 0;
  NodeId owner = 0;  ///< 0 while no node can take it.

  /// Rises each time that it gets an owner.
  Epoch epoch = 1;

  /// Its owner has opened it in this epoch.
  bool is_running = false;
  int seats = 0;  ///< Taken or reserved.

  /// The version of its stored state, or 0 if it has never run.
  int state_version = 0;
  Tick tick = 0;            ///< Where its last owner left it.
  int crashes = 0;          ///< How many of its owners have died since it last ran stably.
  int excused_crashes = 0;  ///< Further crashes that may have been another room's fault.

  /// The node that died while it owned the room, until another has taken it.
  NodeId dead_owner = 0;

  /// The last epoch that began from a checkpoint without the journal after it, or 0. The inputs of
  /// earlier epochs must not be sent again, because what they earned may be stored.
  Epoch rewound_epoch = 0;

  bool needs_portal = false;
  bool is_locked = false;

  /// Its rules had no place for a player, so a join that is tried again skips it.
  bool has_refused = false;

  /// For a private room that a portal opened, the first private room on the players' way to it.
  RoomId party = 0;

  int tick_ms = 0;  ///< Known once it has run.

  /// The hash of the last content that it was offered and did not take.
  std::string declined_content;

  std::string content_refusal;  ///< Why not, if its rules said.

  bool is_service = false;  ///< It is a Service that is awake, and its name is the address.

  /// What the room that opened it passed to it. It is kept until the first checkpoint is stored.
  Bytes params;

  bool has_run() const { return state_version != 0; }
  bool has_free_seat() const { return !is_locked && seats < capacity; }

  /// Whether it is one of the content's public rooms, and not one that a player has created.
  bool is_shared() const { return !is_private && creator.empty(); }

  /// An id that all private rooms share that one group of players passes through. It is 0 for a
  /// public room.
  RoomId party_id() const {
    if (!is_private) return 0;
    return party != 0 ? party : id;
  }

  friend bool operator==(const Room&, const Room&) = default;
};

/// A room without players that keeps its state for good. While it is awake it has a Room row too.
/// Asleep, it has only this row and its history.
struct Service {
  std::string address;
  RoomId room = 0;
  std::string blueprint;
  std::string kind;
  std::uint64_t seed = 0;
  bool is_awake = false;
  std::string opener;  ///< The account whose call woke it, until it falls asleep again.

  // By the database's clock.
  std::int64_t started_at = 0;  ///< When its own clock was at 0.

  /// When to wake it. 0 if it is awake, or if only mail or a call wakes it.
  std::int64_t wakes_at = 0;

  int failures = 0;     ///< Since it last fell asleep by itself.
  std::string failure;  ///< The last of them.

  // These are copied from its Room row when it falls asleep.
  std::string content;
  Epoch epoch = 0;
  int state_version = 0;
  Tick tick = 0;
  int crashes = 0;

  /// After a failure, it stays asleep for a while. Its mail waits, and calls are refused.
  bool is_backing_off(std::int64_t now) const { return failures > 0 && wakes_at > now; }

  friend bool operator==(const Service&, const Service&) = default;
};

/// Where the answer to a call goes.
struct Caller {
  NodeId gateway = 0;       ///< 0 if the item is not a call.
  std::int64_t number = 0;  ///< The number that the gateway gave the call.
};

/// A row in a room's inbox. It is deleted with the journal of the tick that takes it.
struct InboxEntry {
  /// The database gives the id. One sender's ids rise, but different senders commit out of order.
  InboxItemId id = 0;

  RoomId room = 0;      ///< 0 if a service has failed on the item, which is then sent back.
  std::string address;  ///< Where it was sent.
  Caller caller;
  std::int64_t sent_at = 0;
  Bytes item;  ///< A packed stored::InboxItem.
};

/// What waits in one room's inbox.
struct InboxSize {
  std::int64_t items = 0;
  std::int64_t bytes = 0;
  InboxItemId oldest = 0;
};

/// A room that has ended and whose history is still kept.
struct PastRoom {
  RoomId id = 0;
  std::string name;
  Tick tick = 0;
  std::int64_t ended_at = 0;
  bool has_failed = false;
  std::string failure;
};

/// How far a running room has come. A node stores this for all its rooms with each periodic commit.
struct RoomProgress {
  /// An idle room leaves out ticks. Its time goes on, but stops before the tick `due`.
  struct Idle {
    std::chrono::steady_clock::time_point since;
    TickLength length;
    Tick due = 0;  ///< 0 if the room is not idle.
  };

  RoomId room = 0;
  Tick tick = 0;

  /// Microseconds of processor time that it takes per second.
  std::uint32_t load = 0;

  // These are not stored.
  std::uint32_t seats = 0;
  Idle idle;
};

/// The backend's permission for one account to enter a room of one blueprint.
struct EntryTicket {
  std::string hash;
  std::string account;
  std::string blueprint;
  std::int64_t expires = 0;
  RoomId room = 0;  ///< Where it was last shown. It is spent when its holder has entered there.

  friend bool operator==(const EntryTicket&, const EntryTicket&) = default;
};

/// Lets an account into a private room, and keeps the room open until it expires.
struct Invitation {
  RoomId room = 0;
  std::string account;
  std::int64_t expires = 0;
};

/// One change of one balance. Its key depends on where it came from.
///
/// A room's reward has a room, an epoch and a counter. A room's transfer has those too, and its
/// `reference` is the account's position in the transfer. The backend's transfer has its
/// idempotency key as `reference`, and the account's position as `counter`.
struct LedgerEntry {
  /// Its number in the ledger. It is negative until the entry has been numbered.
  std::int64_t entry = 0;

  RoomId room = 0;
  Epoch epoch = 0;
  std::int64_t counter = 0;
  std::string reference;
  std::string account;  ///< Empty once the account is deleted.
  std::string item;
  std::int64_t amount = 0;
  std::int64_t paid_at = 0;
};

/// Something that a node or a room must do. It stays in the database until it has taken effect, so
/// it outlasts a lost connection, and follows a room through moves and crashes.
struct Command {
  /// These numbers are stored.
  enum class Kind : std::uint8_t {
    // For a room.
    move_room = 1,  ///< To the node whose id is `number`.
    close_room = 2,
    remove_player = 3,   ///< Only in the visit `number`. It goes on to `destination`, if any.
    refresh_player = 9,  ///< The player's balances or its loadout have changed.

    // For a node.
    disconnect_player = 4,  ///< Only up to the connection `number`. `messages` adds to `reason`.
    tell_players = 7,       ///< Sends `messages` to the player, or to all if none is named.
    mute_player = 8,        ///< For `number` milliseconds.
    answer_call = 10,    ///< The call `number` gave the value `messages`, or the refusal `reason`.
    refuse_call = 11,    ///< The call `number` has not run, for `reason`.
    summon_player = 20,  ///< The account has a seat that its session has not asked for.
  };

  Kind kind{};
  NodeId node = 0;  ///< 0 in a command for a room.
  RoomId room = 0;  ///< 0 in a command for a node.
  ObjectId player{};
  std::int64_t number = 0;  ///< Its meaning depends on the kind.
  std::string reason;
  Bytes messages;
  RoomId destination = 0;

  // These are filled in when the command is read.
  CommandId id = 0;
  Epoch epoch = 0;  ///< The room's current one.
};

}  // namespace troupe::store

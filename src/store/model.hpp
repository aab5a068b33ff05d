#pragma once

#include <map>
#include <string>
#include <vector>

#include "room/consequence.hpp"
#include "store/timing.hpp"
#include "troupe/core.hpp"

/// What the database's rows mean.
namespace troupe::store {

using room::Epoch;
using room::RoomId;

/// One generation of a node: random, and never used again once it is marked dead. 0 means none.
using NodeId = std::int64_t;

using CommandId = std::int64_t;
using InboxItemId = std::int64_t;  ///< Of an item in a room's inbox.

struct Address {
  std::string host;
  std::uint16_t port = 0;

  friend bool operator==(const Address&, const Address&) = default;
};

/// A draining node gives its rooms and clients to the others. A stopping one then exits.
enum class NodeState : std::uint8_t { live, draining, stopping };
const char* name_of(NodeState state);

/// A version of the content that names rules which a node's program lacks for one kind of room.
struct MissingRules {
  std::string content;
  std::string kind;

  friend bool operator==(const MissingRules&, const MissingRules&) = default;
};

/// What a node says of itself with each beat of its lease.
struct NodeReport {
  NodeState state = NodeState::live;  ///< The one that the node is acting on.
  std::string content;
  bool is_busy = false;
  bool can_store = true;      ///< Its last attempt to store its rooms succeeded.
  bool is_storing = true;     ///< That, and its commits are not held up by another's locks.
  bool has_given_up = false;  ///< It gave its rooms up, and has stored no room since.
  std::vector<MissingRules> missing_rules;
  std::int64_t written_at = 0;  ///< By the database's clock. It is only shown, never judged.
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

struct Node {
  NodeId id = 0;
  std::string name;
  std::int64_t generation = 0;
  NodeState state = NodeState::live;
  bool is_gateway = true;
  std::map<std::string, int> kinds;  ///< Those it hosts, each with the state version it reads.
  Address address;
  Address cluster_address;
  std::string console_url;
  std::int64_t pid = 0;
  std::string process_token;  ///< Marks the database connections of the node's process.
  std::string release;
  std::int64_t started_at = 0;
  std::int64_t lease_counter = 0;  ///< Its lease counter.
  NodeReport report;
  bool is_late = false;  ///< The reader has not seen the counter move lately. It is not stored.

  /// A node that is not healthy may be about to lose its rooms.
  bool is_healthy() const { return !is_late && report.can_store; }

  bool takes_rooms() const { return state == NodeState::live && !kinds.empty(); }
  bool takes_clients() const { return state == NodeState::live && is_gateway; }

  /// Whether it can restore that state of a room, and has the rules that the content names.
  bool can_run(const std::string& kind, int state_version, const std::string& content) const;
};

/// So many owners in a row died before a room had run for long: it may be what kills them.
inline constexpr int max_crashes = 6;

struct Room {
  RoomId id = 0;
  std::string name;
  std::string blueprint;
  std::string kind;
  std::string content;  ///< The hash of the content that it plays on.
  std::uint64_t seed = 0;
  bool is_private = false;
  bool needs_ticket = false;
  std::string creator;  ///< The account that it counts against, if any.
  int capacity = 0;
  NodeId owner = 0;  ///< 0 while no node can take it.
  Epoch epoch = 1;
  bool is_running = false;
  int seats = 0;  ///< Taken or reserved.
  int state_version = 0;
  Tick tick = 0;            ///< Where its last owner left it.
  int crashes = 0;          ///< Of its owners, since it last ran for a while.
  int excused_crashes = 0;  ///< Further ones that may have been another room's fault.
  NodeId dead_owner = 0;    ///< The node that died with it, until another has taken it.

  /// The last epoch that began from a checkpoint without the journal after it, or 0. What earlier
  /// inputs earned may be stored, so nobody may send them again.
  Epoch rewound_epoch = 0;

  bool needs_portal = false;
  bool is_locked = false;
  bool has_refused = false;  ///< Its rules have turned a player away, so a second try skips it.

  /// For a private room that a portal opened: the first private room on the way to it.
  RoomId party = 0;

  int tick_ms = 0;               ///< Known once it has run.
  std::string declined_content;  ///< The last hash that it was offered and did not take.
  std::string content_refusal;   ///< Why not, if its rules said.

  bool is_service = false;  ///< It is a Service that is awake, and its name is the address.
  Bytes params;  ///< What its opener gave. They are kept until its first checkpoint is stored.

  bool has_run() const { return state_version != 0; }
  bool has_free_seat() const { return !is_locked && seats < capacity; }

  /// Whether it is one of the content's public rooms, and not anybody's own.
  bool is_shared() const { return !is_private && creator.empty(); }

  /// What the private rooms that one group of players passes through have in common, or 0.
  RoomId party_id() const {
    if (!is_private) return 0;
    return party != 0 ? party : id;
  }

  friend bool operator==(const Room&, const Room&) = default;
};

/// A room that outlasts its row in the directory. Asleep, it has only this row and its history.
struct Service {
  std::string address;
  RoomId room = 0;
  std::string blueprint;
  std::string kind;
  std::uint64_t seed = 0;
  bool is_awake = false;
  std::string opener;  ///< The account whose call woke it, until it falls asleep again.

  // By the database's clock.
  std::int64_t started_at = 0;  ///< When its own time was 0.
  std::int64_t wakes_at = 0;    ///< 0 if it is awake, or if only mail or a call wakes it.

  int failures = 0;     ///< Since it last fell asleep by itself.
  std::string failure;  ///< The last of them.

  // As its Room last had them.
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
  std::int64_t number = 0;  ///< The gateway's own for this call.
};

/// A row in a room's inbox. It is deleted with the journal of the tick that takes it.
struct InboxEntry {
  InboxItemId id = 0;   ///< The database gives it. One sender's ids rise, but not all senders'.
  RoomId room = 0;      ///< 0 once a service has failed on it.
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

struct RoomProgress {
  /// The room is leaving out ticks. Its time goes on, but stops short of the tick `due`.
  struct Idle {
    std::chrono::steady_clock::time_point since;
    TickLength length;
    Tick due = 0;  ///< 0 if the room is not idle.
  };

  RoomId room = 0;
  Tick tick = 0;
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

/// One change of one balance. A room's reward or transfer has a room, an epoch and a counter. The
/// backend's transfer has a reference, which is its idempotency key. In a transfer, the one of
/// `counter` and `reference` that is left over tells the accounts apart.
struct LedgerEntry {
  std::int64_t entry = 0;  ///< Negative until it is numbered.
  RoomId room = 0;
  Epoch epoch = 0;
  std::int64_t counter = 0;
  std::string reference;
  std::string account;  ///< Empty once the account is deleted.
  std::string item;
  std::int64_t amount = 0;
  std::int64_t paid_at = 0;
};

/// A row in the inbox of a node or of a room. It stays there until it has taken effect.
struct Command {
  /// These numbers are stored.
  enum class Kind : std::uint8_t {
    // For a room.
    move_room = 1,  ///< To the node `number`.
    close_room = 2,
    remove_player = 3,   ///< Only from the stay `number`, and toward `destination`, if any.
    refresh_player = 9,  ///< Its balances or its loadout have changed.

    // For a node.
    disconnect_player =
        4,             ///< Ends its connection `number` or an older one. `messages` is the detail.
    tell_players = 7,  ///< Sends `messages` to the player, or without one, to all.
    mute_player = 8,   ///< For `number` milliseconds.
    answer_call = 10,  ///< The call `number` has the value `messages`, or the game's `reason`.
    refuse_call = 11,  ///< The call `number` has not run, for `reason`.
    summon_player = 20,  ///< The account has a seat that its session has not asked for.
  };

  Kind kind{};
  NodeId node = 0;
  RoomId room = 0;
  ObjectId player{};
  std::int64_t number = 0;
  std::string reason;
  Bytes messages;
  RoomId destination = 0;

  // These are filled in when the order is read.
  CommandId id = 0;
  Epoch epoch = 0;  ///< Of the room.
};

}  // namespace troupe::store

#pragma once

// Every actor's interface, and every message between actors.
//
// A login:   session -AddPlayer-> object manager -LogIn-> store -LoggedIn-> object manager
//            -Admitted-> session
// A join:    session -Reserve-> store -Reserved-> session -Route-> shard -Route-> room
//            -Seated-> session
// A tick:    session -Submit-> room;  loop -TickDue-> room -Deliver-> sessions, -Persist-> store
// A change:  whenever a stay ends or its room moves, room or link -Unseated-> session
//            -Locate-> store -Located-> session, which attaches to wherever it now belongs
// A restore: shard -OpenRoom-> store -Restore-> loader -RoomReady-> shard, which spawns the room
//
// Between a session and a room on different nodes stand the two nodes' links, each taking the
// messages of the actor on the far side. They exchange those in batches (link/batch.hpp).
//
// A link:    shard spawns one to dial, or the doorway for a call -Linked-> shard -Greet-> link
//            -LinkLost-> shard -Unlink-> link

#include <caf/allowed_unsafe_message_type.hpp>
#include <caf/replies_to.hpp>
#include <caf/typed_actor.hpp>
#include <chrono>
#include <memory>

#include "room/frames.hpp"
#include "room/machine.hpp"
#include "store/histories.hpp"
#include "store/record.hpp"
#include "store/seats.hpp"

namespace troupe::actors {

using Clock = std::chrono::steady_clock;
using room::RoomId;
using room::Ticket;
using store::NodeId;

// clang-format off
template <class... Messages>
using Accepting = caf::typed_actor<caf::reacts_to<Messages>...>;

using SessionActor = Accepting<
    struct Deliver, struct Seated, struct AtPortal, struct Unseated,
    struct Admitted, struct Reserved, struct Located, struct RoomPage, struct Dismiss,
    struct Notify, struct Mute, struct Alarm>;

using RoomActor = Accepting<
    struct Submit, struct TickDue, struct Resync, struct Route,
    struct Stored, struct UseContent, struct HandOver, struct Close, struct Amend, struct Abandon>;

using ObjectManagerActor = Accepting<
    struct Connected, struct AddPlayer, struct RemovePlayer, struct LoggedIn, struct Obey,
    struct DismissAll, struct ViewChanged>;

using ShardActor = Accepting<
    Route, ViewChanged, struct RoomReady, struct RoomMissing, struct RoomEnded,
    struct Linked, struct LinkLost, struct Fenced, struct Stop>;

using LinkActor = Accepting<
    Submit, struct Relay, struct Flush, Resync, Route, Seated, AtPortal, Unseated,
    struct Greet, struct Unlink, Alarm>;

using StoreActor = Accepting<
    struct Persist, struct Progress, struct LogIn, struct Withdraw, struct LogOut, struct Reserve,
    struct Locate, struct ListRooms, struct OpenRoom, struct ContentLoaded, struct SetState,
    struct StartOver, struct Leave, Alarm>;

/// Does the slow work that must stay off the loops: loading content and replaying journals.
using LoaderActor = Accepting<struct Restore, struct LoadContent>;
// clang-format on

/// A room, or the link toward its node.
using RoomPort = Accepting<Submit, Resync>;

/// A session, or the link toward its node.
using SessionPort = Accepting<Seated, AtPortal, Unseated>;

/// The cluster as this node last read it.
struct ClusterView {
  store::Node self;
  std::vector<store::Node> nodes;  ///< With this one.
  content::SharedBundle content;
  std::int64_t now = 0;

  /// Where clients can go. `first`, if it is among them, comes first.
  std::vector<store::Address> gateways(NodeId first = 0) const;
};

using View = std::shared_ptr<const ClusterView>;

// From a session to its room.

/// A move, a cast, a deployment, a chat line or a request to leave.
struct Submit {
  Ticket ticket;
  room::Input input;
};

struct Resync {
  Ticket ticket;
  ObjectId player{};
};

/// An attach or a detach. These go by way of the shards, which know where each room is.
struct Route {
  NodeId owner = 0;
  RoomId room = 0;
  Ticket ticket;
  room::Input input;
  std::variant<SessionActor, LinkActor> sender;

  bool is_attach() const { return std::holds_alternative<room::Attach>(input.what); }

  /// Tells the sender that it leads nowhere.
  void turn_back() const;
};

// From a room to its sessions.

/// The attach has succeeded. A scene and a snapshot follow.
struct Seated {
  Ticket ticket;
  RoomPort room;
  room::Epoch epoch = 0;
  int tick_ms = 0;
  int players = 0;
  std::string node;
};

/// One tick: moves, casts, damage, deaths, respawns and projectiles, with the acknowledgement.
struct Deliver {
  std::shared_ptr<const room::Frames> frames;
  std::size_t delivery = 0;
};

/// One tick, for all of a room's sessions on a link's peer.
struct Relay {
  std::shared_ptr<const room::Frames> frames;
};

struct AtPortal {
  Ticket ticket;
  std::string destination;
  room::Way way;
};

/// The ticket is void. The store knows why, unless the room has only moved.
struct Unseated {
  Ticket ticket;
  NodeId moved_to = 0;
};

// Logins.

struct Connected {
  SessionActor session;
  std::string address;
};

struct AddPlayer {
  SessionActor session;
  store::Credentials credentials;  ///< For a token login, the token stands in for the account.
  Clock::time_point read_at;
};

struct LogIn {
  SessionActor session;
  store::Credentials credentials;
  Clock::time_point read_at;
  IdAllocator ids;
};

struct LoggedIn {
  SessionActor session;
  store::Login login;
};

struct Admitted {
  store::Login login;
  View view;
};

struct RemovePlayer {
  SessionActor session;
};

/// The session has ended, so its login is not to be stored if it still waits.
struct Withdraw {
  SessionActor session;
};

struct LogOut {
  store::Identity identity;
};

/// Ends a connection.
struct Dismiss {
  std::string reason;
  bool is_resumable = false;
  std::vector<store::Address> gateways;
  std::string detail;
};

/// An order that concerns this node's sessions.
struct Obey {
  store::Order order;
};

/// Framed messages to pass on to the client.
struct Notify {
  std::shared_ptr<const Bytes> messages;
};

struct Mute {
  std::chrono::milliseconds length{};
};

/// Sends up to `limit` clients off to resume elsewhere.
struct DismissAll {
  std::string reason;
  std::size_t limit = 0;
};

// A session's questions to the store.

struct Reserve {
  SessionActor session;
  store::Identity identity;
  store::Destination destination;
};

struct Reserved {
  store::Reservation reservation;
  View view;
};

struct Locate {
  SessionActor session;
  store::Identity identity;
};

struct Located {
  std::optional<store::Whereabouts> whereabouts;  ///< None while the store is away.
  View view;
};

struct ListRooms {
  SessionActor session;
  RoomId after = 0;
};

struct RoomPage {
  std::optional<std::vector<store::Room>> rooms;  ///< None while the store is away.
  bool has_more = false;
  View view;
};

// A room's life.

struct OpenRoom {
  NodeId owner = 0;
  RoomId room = 0;
};

struct Restore {
  store::StoredRoom stored;
  content::SharedBundle current_content;
  Bytes archive;  ///< If the room needs other content.
};

/// A room that is ready to run, or that has failed before it could.
struct RoomReady {
  store::Room row;
  std::shared_ptr<room::Machine> machine;  ///< Null if it has failed.
  std::vector<room::Input> first_inputs;
  store::Record first_record;
};

struct RoomMissing {
  NodeId owner = 0;
  RoomId room = 0;
};

struct TickDue {};

struct Persist {
  NodeId owner = 0;
  store::Record record;
  RoomActor room;  ///< Set if the record is shared: it gets the receipt.
};

/// Stands in for the Persist of rooms whose tick had no inputs and no consequences.
struct Progress {
  NodeId owner = 0;
  std::vector<store::RoomProgress> rooms;
};

struct Stored {
  store::Receipt receipt;
};

struct UseContent {
  content::SharedBundle content;
};

struct HandOver {
  NodeId to = 0;  ///< 0 for the least loaded node.
};

struct Close {};

/// An input that comes from an operator or the backend.
struct Amend {
  room::Input input;
};

/// The node has lost its lease, so the room is another's now.
struct Abandon {};

struct RoomEnded {
  NodeId owner = 0;
  RoomId room = 0;
};

// A node's life.

/// Follows each periodic commit.
struct ViewChanged {
  View view;
  bool is_content_current = false;
  std::vector<RoomId> rooms_to_open;
  std::vector<store::Order> orders;
  std::vector<store::RoomProgress> rooms;
};

struct LoadContent {
  Bytes archive;
};

struct ContentLoaded {
  content::SharedBundle content;
};

struct SetState {
  store::NodeState state{};
};

/// The store, or a peer that has read it, has this generation of the node as dead.
struct Fenced {
  NodeId node = 0;
};

/// The shard has dropped all that belonged to the dead generation.
struct StartOver {
  NodeId node = 0;
};

/// Drain, then leave the cluster.
struct Stop {};
struct Leave {};

// A link's life.

/// The peer has proved its certificate and said who it is, and whom it means to reach.
struct Linked {
  LinkActor link;
  NodeId peer = 0;
  NodeId self = 0;
};

/// The shard takes the link as its way to the peer.
struct Greet {
  std::string peer_name;
};

struct LinkLost {
  LinkActor link;
  NodeId peer = 0;           ///< 0 if the caller never said.
  bool was_refused = false;  ///< The peer's port was open, but no hello came.
};

struct Unlink {
  bool peer_is_dead = false;
};

// From an actor, or its loop, to itself.

struct Alarm {};
struct Flush {};

/// Only argument-dependent lookup finds this, so it marks the types of this namespace.
void stays_within_node(const void* message);

}  // namespace troupe::actors

/// CAF takes a message that it cannot serialize only if it is told that it never has to.
template <class Message>
  requires requires(Message* message) { stays_within_node(message); }
struct caf::allowed_unsafe_message_type<Message> : std::true_type {};

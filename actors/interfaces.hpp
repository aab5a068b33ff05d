#pragma once

// The messages that each actor takes. actors/protocol.hpp shows how they follow each other.

#include <caf/allowed_unsafe_message_type.hpp>
#include <caf/replies_to.hpp>
#include <caf/typed_actor.hpp>
#include <chrono>
#include <memory>

#include "room/frames.hpp"
#include "room/machine.hpp"
#include "store/record.hpp"
#include "store/seats.hpp"
#include "store/sql/histories.hpp"
#include "store/sql/inboxes.hpp"

namespace troupe::actors {

using Clock = std::chrono::steady_clock;
using room::AttachId;
using room::RoomId;
using store::NodeId;

// clang-format off
template <class... Messages>
using Accepting = caf::typed_actor<caf::reacts_to<Messages>...>;

using SessionActor = Accepting<
    struct DeliverFrame, struct Attached, struct PortalReached, struct Detached,
    struct LoginReply, struct ReserveReply, struct LocateReply, struct FindRoomReply, struct ListRoomsReply,
    struct Disconnect, struct SendToClient, struct Mute, struct SeatAssigned, struct CallReply, struct Alarm>;

using RoomActor = Accepting<
    struct SubmitInput, struct TickDue, struct InputBatch, struct ResyncRequest, struct RouteToRoom,
    struct RecordStored, struct UseContent, struct MoveRoom, struct RunCommand, struct WriteCheckpoint,
    struct DeliverItems, struct AbandonRoom>;

using ObjectManagerActor = Accepting<
    struct Connected, struct LoginRequest, struct RemovePlayer, struct LoginStored, RunCommand,
    struct DisconnectAll, struct ViewChanged, Alarm>;

using ShardActor = Accepting<
    RouteToRoom, ViewChanged, struct InboxRead, struct RoomLoads, struct RoomReady, struct RoomMissing,
    struct RoomEnded, struct LinkOpened, struct LinkLost, struct NodeFenced, struct InboxChanged>;

using LinkActor = Accepting<
    SubmitInput, struct RelayFrames, struct Flush, ResyncRequest, RouteToRoom, Attached, PortalReached, Detached,
    struct AcceptLink, struct CloseLink, InboxChanged, Alarm>;

/// Keeps the node's lease, marks other nodes dead, and tells the node's actors of the cluster.
using LeaseActor = Accepting<
    struct JournalStatus, struct PeerRefused, struct ContentLoaded, struct RulesMissing,
    struct RejoinCluster, struct StopNode, struct LeaveCluster, Alarm>;

/// Stores what the node's rooms do.
using JournalActor = Accepting<
    struct StoreRecord, struct StoreProgress, struct RoomStuck, ViewChanged, Alarm>;

/// Stores the logins and logouts of the node's sessions.
using LoginsActor = Accepting<
    struct StoreLogin, struct CancelLogin, struct StoreLogout, RunCommand, LeaveCluster,
    ViewChanged, Alarm>;

/// Reserves seats for the node's sessions. It is separate from the logins, because a join can wait
/// for the lock of a popular room.
using JoinsActor = Accepting<struct ReserveRequest, ViewChanged, Alarm>;

/// Stores the calls of the node's sessions, and brings back their answers.
using CallsActor = Accepting<struct CallRequest, RunCommand, ViewChanged, Alarm>;

/// Answers all that needs no lock, and reads the node's inbox.
using ReaderActor = Accepting<
    struct LocateRequest, struct FindRoomRequest, struct ListRoomsRequest, struct OpenRoom, InboxChanged, ViewChanged, Alarm>;

/// Gives a dead node's rooms new owners, and does the cluster's other upkeep.
using JanitorActor = Accepting<ViewChanged, Alarm>;

/// Does the slow work that must stay off the loops: loading content and replaying journals.
using LoaderActor = Accepting<struct RestoreRoom, struct LoadContent>;
// clang-format on

/// Whether a message is direct. Within a loop, a direct message skips CAF's mailbox and dispatch,
/// which read much of an actor that has left the cache since the last tick. It still arrives in
/// order. Only those that flow for each player in each tick are worth it.
template <class Message>
inline constexpr bool is_direct =
    std::is_same_v<Message, SubmitInput> || std::is_same_v<Message, TickDue> ||
    std::is_same_v<Message, DeliverFrame> || std::is_same_v<Message, InputBatch>;

/// A room, or the link toward its node.
using RoomHandle = Accepting<SubmitInput, ResyncRequest>;

/// A session, or the link toward its node.
using SessionHandle = Accepting<Attached, PortalReached, Detached>;

/// The cluster as this node last read it.
struct ClusterView {
  store::Node self;
  std::vector<store::Node> nodes;  ///< With this one.
  content::SharedBundle content;

  /// The hash of the cluster's content, which differs from `content`'s until that is loaded here.
  std::string current_content;

  /// Where clients can go. `first`, if it is among them, comes first.
  std::vector<store::Address> gateways(NodeId first = 0) const;
};

using SharedClusterView = std::shared_ptr<const ClusterView>;

/// Only argument-dependent lookup finds this, so it marks the types of this namespace.
void stays_within_node(const void* message);

}  // namespace troupe::actors

/// CAF takes a message that it cannot serialize only if it is told that it never has to.
template <class Message>
  requires requires(Message* message) { stays_within_node(message); }
struct caf::allowed_unsafe_message_type<Message> : std::true_type {};

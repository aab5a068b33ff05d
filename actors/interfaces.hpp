#pragma once

// The actors of a node, and the messages that each accepts. An actor has one handler, named `on`,
// for each of them. The order of a list has no meaning, and `struct X` only declares a message that
// messages/ defines. actors/protocol.hpp shows how the messages follow each other.

#include <caf/allowed_unsafe_message_type.hpp>
#include <caf/replies_to.hpp>
#include <caf/typed_actor.hpp>
#include <chrono>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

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

/// The handle of a typed actor that accepts these messages. Nothing is returned to the sender: a
/// reply is a message of its own.
template <class... Messages>
using Accepting = caf::typed_actor<caf::reacts_to<Messages>...>;

// clang-format off

// These run on the game loops.

/// Serves one client's connection. It is in session/session.hpp.
using SessionActor = Accepting<
    struct LoginReply, struct Disconnect,
    struct ReserveReply, struct LocateReply, struct FindRoomReply, struct ListRoomsReply,
    struct Attached, struct Detached, struct PortalReached, struct DeliverFrame,
    struct SendToClient, struct Mute, struct SeatAssigned, struct CallReply, struct Alarm>;

/// Runs one room. It is in room/room.cpp.
using RoomActor = Accepting<
    struct RouteToRoom, struct SubmitInput, struct InputBatch, struct ResyncRequest, struct TickDue,
    struct RecordStored, struct WriteCheckpoint, struct DeliverItems, struct RunCommand,
    struct UseContent, struct MoveRoom, struct AbandonRoom>;

/// Carries the messages between this node and one other. It is in link/link.cpp.
using LinkActor = Accepting<
    RouteToRoom, SubmitInput, ResyncRequest,
    Attached, Detached, PortalReached, struct RelayFrames, struct InboxChanged,
    struct AcceptLink, struct CloseLink, struct Flush, Alarm>;

// These run on the control loop. A node has one of each.

/// Decides which logins the node takes, and checks their tokens. It is in admission/admission.cpp.
using AdmissionActor = Accepting<
    struct SessionOpened, struct LoginRequest, struct LoginFinished, struct SessionClosed,
    struct ViewChanged, Alarm>;

/// Adds, finds and removes the players of this gateway by their ids. It is in object_manager.cpp.
using ObjectManagerActor = Accepting<
    struct AddPlayer, struct LoginStored, struct RemovePlayer, RunCommand, struct DisconnectAll,
    ViewChanged>;

/// Starts the rooms that this node owns, and routes attaches to any room. It is in shard/shard.cpp.
using ShardActor = Accepting<
    RouteToRoom, struct RoomReady, struct RoomMissing, struct RoomEnded, struct RoomLoads,
    struct InboxRead, InboxChanged, struct LinkOpened, struct LinkLost,
    ViewChanged, struct NodeFenced>;

// These block, so they run on threads of their own. All but the loader are in store/.

/// Keeps the node's lease, marks other nodes dead, and tells the node's actors about the cluster.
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

/// Stores the calls of the node's sessions to services, and brings back the answers.
using CallsActor = Accepting<struct CallRequest, RunCommand, ViewChanged, Alarm>;

/// Runs the queries that need no lock, and reads the inboxes of the node and its rooms.
using ReaderActor = Accepting<
    struct LocateRequest, struct FindRoomRequest, struct ListRoomsRequest, struct ReadRoom,
    InboxChanged, ViewChanged, Alarm>;

/// Gives a dead node's rooms new owners, and does the cluster's other maintenance.
using JanitorActor = Accepting<ViewChanged, Alarm>;

/// Loads content and replays journals, which is too slow for a game loop. It is in loader.cpp.
using LoaderActor = Accepting<struct RestoreRoom, struct LoadContent>;

// clang-format on

/// What a session sends its inputs to: the room itself, or the link to the room's owner.
using RoomHandle = Accepting<SubmitInput, ResyncRequest>;

/// Whether a message skips CAF's mailbox when its sender and its receiver share a loop. It reaches
/// the same handler, in the same order, and only costs less. That pays off for the messages that
/// flow for each player in each tick.
template <class Message>
inline constexpr bool is_direct =
    std::is_same_v<Message, SubmitInput> || std::is_same_v<Message, TickDue> ||
    std::is_same_v<Message, DeliverFrame> || std::is_same_v<Message, InputBatch>;

/// The cluster as this node last read it.
struct ClusterView {
  store::Node self;
  std::vector<store::Node> nodes;  ///< The live nodes, including this one.
  content::SharedBundle content;   ///< The content that this node has loaded.

  /// The hash of the cluster's content. After a reload, it differs from the hash of `content` until
  /// this node has loaded the new content.
  std::string current_content;

  /// The addresses of the nodes that take clients. If `first` is one of them, it comes first.
  std::vector<store::Address> gateways(NodeId first = 0) const;
};

using SharedClusterView = std::shared_ptr<const ClusterView>;

/// It is never defined. Only argument-dependent lookup can find it, so the `requires` clause below
/// holds for exactly the types of this namespace.
void stays_within_node(const void* message);

}  // namespace troupe::actors

/// Tells CAF that it never has to serialize our messages. Links do that with Cap'n Proto.
template <class Message>
  requires requires(Message* message) { stays_within_node(message); }
struct caf::allowed_unsafe_message_type<Message> : std::true_type {};

#pragma once

#include "actors/interfaces.hpp"

/// The messages that take a player into a room and carry its play.
namespace troupe::actors {

// From a session to its room.

/// A move, a cast, a deployment, a chat line or a request to leave.
struct SubmitInput {
  AttachId attach_id;
  room::Input input;
};

/// Submits that are plays and have crossed a link together. A crowd's come by the hundred.
struct InputBatch {
  struct Entry {
    std::uint64_t attach_serial = 0;
    ObjectId player{};
    room::GameInput play;
  };

  std::vector<Entry> entries;
};

struct ResyncRequest {
  AttachId attach_id;
  ObjectId player{};
};

/// An attach or a detach. These go by way of the shards, which know where each room is.
struct RouteToRoom {
  NodeId owner = 0;
  RoomId room = 0;
  AttachId attach_id;
  room::Input input;
  std::variant<SessionActor, LinkActor> sender;

  /// With an attach: the highest input that the client has had a refusal for, if the session knows.
  std::optional<room::InputNumber> refused_up_to;

  bool is_attach() const { return std::holds_alternative<room::Attach>(input.what); }

  /// Tells the sender that it leads nowhere.
  void reject() const;
};

// From a room to its sessions.

/// The attach has succeeded. A scene and a snapshot follow.
struct Attached {
  AttachId attach_id;
  RoomHandle room;
  room::Epoch epoch = 0;
  TickLength tick;
  int players = 0;
  std::string node;
  room::Epoch rewound_epoch = 0;  ///< See store::Room.
  room::InputNumber last_input =
      0;  ///< The room has these. After a crash it is below the last ack.
};

/// One tick: moves, casts, damage, deaths, respawns and projectiles, with the acknowledgement.
struct DeliverFrame {
  std::shared_ptr<const room::Frames> frames;
  std::size_t delivery = 0;
};

/// One tick, for all of a room's sessions on a link's peer.
struct RelayFrames {
  std::shared_ptr<const room::Frames> frames;
};

struct PortalReached {
  AttachId attach_id;
  std::string destination;
  room::EntryContext entry;
};

/// The attach has failed, or is over. The session need not detach.
struct Detached {
  enum class Cause : std::uint8_t {
    visit_ended,  ///< The room has no seat for this stay. The database knows where the player is.
    moved,        ///< The room runs on `moved_to` now.
    link_lost,    ///< The connection to the room's node broke. That node may be alive.
    no_route,     ///< That node is dead or unknown, or does not run the room.
  };

  AttachId attach_id;
  Cause cause = Cause::visit_ended;
  NodeId moved_to = 0;
};

// A session's questions to the store.

struct ReserveRequest {
  SessionActor session;
  store::Identity identity;
  store::Destination destination;
};

struct ReserveReply {
  store::ReservationResult reservation;
  SharedClusterView view;
};

struct LocateRequest {
  SessionActor session;
  store::Identity identity;
};

struct LocateReply {
  std::optional<store::AccountLocation> location;  ///< None while the store is away.
  SharedClusterView view;
};

/// Asks who runs a room now. The store reads that once for all the sessions that ask.
struct FindRoomRequest {
  SessionActor session;
  RoomId room = 0;
};

/// Comes when the room has a live owner or has ended, and otherwise after about a second.
struct FindRoomReply {
  RoomId room = 0;
  NodeId owner = 0;  ///< 0 if it has no live owner, or if the database is away.
  bool has_ended = false;
};

struct ListRoomsRequest {
  SessionActor session;
  RoomId after = 0;
};

struct ListRoomsReply {
  std::optional<std::vector<store::Room>> rooms;  ///< None while the store is away.
  bool has_more = false;
  SharedClusterView view;
};

}  // namespace troupe::actors

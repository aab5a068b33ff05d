#pragma once

#include "actors/interfaces.hpp"

/// The messages with which a session finds its player's room and attaches to it.
///
/// To attach is to connect a session to its player's seat. A session attaches many times in one
/// visit: when it enters, and again after each move, takeover or broken link. Each attach has its
/// own AttachId, so that both sides can ignore the messages of an earlier one.
namespace troupe::actors {

// Between a session and a room.

/// Carries an attach or a detach. These go by way of the shards, which know where each room runs.
struct RouteToRoom {
  NodeId owner = 0;
  RoomId room = 0;
  AttachId attach_id;
  room::Input input;  ///< A room::Attach or a room::Detach.
  std::variant<SessionActor, LinkActor> sender;

  /// The last input whose refusal the client has had, if the session knows. The room does not
  /// repeat those refusals when the inputs are sent again.
  std::optional<room::InputNumber> refused_up_to;

  bool is_attach() const { return std::holds_alternative<room::Attach>(input.what); }

  /// Tells the sender that there is no route to the room.
  void reject() const;
};

/// The attach has succeeded. The next frame has a scene and a snapshot.
struct Attached {
  AttachId attach_id;
  RoomHandle room;  ///< Where the session sends its inputs from now on.
  room::Epoch epoch = 0;
  TickLength tick;
  int players = 0;
  std::string node;               ///< The name of the room's owner.
  room::Epoch rewound_epoch = 0;  ///< See store::Room.
  /// The last input that the room has. After a takeover it can be below the last acknowledgement.
  room::InputNumber last_input = 0;
};

/// The attach has failed or has ended. The session need not send a detach for it.
struct Detached {
  enum class Cause : std::uint8_t {
    visit_ended,  ///< The room has no seat for this visit. The database knows where the player is.
    moved,        ///< The room runs on `moved_to` now.
    link_lost,    ///< The link to the room's owner broke. That node may still be alive.
    no_route,     ///< That node is dead or unknown, or it does not run the room.
  };

  AttachId attach_id;
  Cause cause = Cause::visit_ended;
  NodeId moved_to = 0;
};

/// The avatar has stepped into a portal. The session reserves a seat at the destination, and then
/// asks to leave.
struct PortalReached {
  AttachId attach_id;
  std::string destination;
  room::EntryContext entry;
};

// A session's questions to the database. Each gets exactly one reply.

/// Asks for a seat in a room, which is opened if need be.
struct ReserveRequest {
  SessionActor session;
  store::Identity identity;
  store::Destination destination;
};

struct ReserveReply {
  store::ReservationResult reservation;
  SharedClusterView view;
};

/// Asks which room the account is in.
struct LocateRequest {
  SessionActor session;
  store::Identity identity;
};

struct LocateReply {
  std::optional<store::AccountLocation> location;  ///< None while the database is unavailable.
  SharedClusterView view;
};

/// Asks which node owns a room now. One query serves all the sessions that ask.
struct FindRoomRequest {
  SessionActor session;
  RoomId room = 0;
};

/// Comes as soon as the room has a live owner or has ended, and otherwise after about a second.
struct FindRoomReply {
  RoomId room = 0;
  NodeId owner = 0;  ///< 0 if the room has no live owner, or if the database is unavailable.
  bool has_ended = false;
};

/// Asks for one page of the public rooms, with ids above `after`.
struct ListRoomsRequest {
  SessionActor session;
  RoomId after = 0;
};

struct ListRoomsReply {
  std::optional<std::vector<store::Room>> rooms;  ///< None while the database is unavailable.
  bool has_more = false;
  SharedClusterView view;
};

}  // namespace troupe::actors

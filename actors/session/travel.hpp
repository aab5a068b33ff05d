#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "actors/protocol.hpp"
#include "actors/session/input_tail.hpp"

namespace troupe::actors {

/// Takes a logged-in player into rooms, through portals and out again, and finds its room after a
/// move or a takeover. The database decides where the player belongs, and Travel follows it.
///
/// It is a state machine that does no I/O and reads no clock. The session passes each event to
/// step() and performs the actions that come back. Travel uses no actor handles: it ignores those
/// in events, and leaves those in actions for the session to fill in.
class Travel {
 public:
  /// The state of the session's connection to its room.
  enum class State : std::uint8_t {
    /// The player is in no room.
    lobby,
    /// The session has asked the database where the account is. It does so after a resume, and
    /// whenever the player's visit may have ended.
    locating,
    /// The session attaches and brings the avatar, to take a reserved seat. This is the last step
    /// of a join or a portal.
    entering,
    /// The session is attached. Inputs go to the room, and frames come back.
    playing,
    /// The room has moved and has named its new owner. The session attaches there.
    following_move,
    /// The link to the room's owner broke, and the session attaches to the same node again. The
    /// shard holds the attach until the link is back or that node is marked dead.
    reconnecting,
    /// The room is not where it was, as in a takeover. The session has asked the database which
    /// node owns it now.
    finding_room,
    /// The session attaches to a room that already has the avatar. It does so after a resume or a
    /// takeover, and to get a new snapshot.
    rejoining,
    /// The last attempt failed. The session tries again at the deadline.
    backing_off,
    /// The session is not attached, and waits for the reply to a reservation before it does
    /// anything else. It asks the database only one question about the account at a time, so that
    /// replies cannot overtake each other.
    awaiting_reservation,
    /// The connection to the client has ended.
    closed,
  };

  /// How far the player's request has come. A request is a join, a portal or a leave, and a player
  /// has one at a time. The phase is separate from the state, because a room can move or crash at
  /// any point of a request.
  enum class Phase : std::uint8_t {
    /// There is no request.
    none,
    /// The request waits until the player is playing or in the lobby, or until a short pause ends.
    queued,
    /// The session has asked the database for a seat.
    reserving,
    /// The session has asked the current room to remove the avatar. It asks again after each
    /// attach, until the visit has ended.
    leaving,
    /// The database has the account in the reserved room, and the session has yet to attach there.
    arriving,
  };

  // Events that the session raises. The other events are the messages of other actors.

  /// The first event after a login, if the account or its client may still be in `room`.
  struct Resume {
    RoomId room = 0;
  };
  struct JoinRequest {
    std::uint32_t request = 0;  ///< The client's number for the request, which the answer repeats.
    store::Destination destination;
  };
  struct LeaveRequest {
    std::uint32_t request = 0;
  };
  /// The client has missed frames, and needs a new scene and snapshot.
  struct FramesMissed {};
  /// The time has reached deadline().
  struct Timeout {};
  struct ConnectionClosed {};

  using Event = std::variant<Resume, JoinRequest, LeaveRequest, FramesMissed, Timeout,
                             ConnectionClosed, ReserveReply, LocateReply, FindRoomReply, Attached,
                             PortalReached, Detached, SeatAssigned>;

  /// The part of a room's database row that a session needs.
  struct RoomInfo {
    RoomId id = 0;
    NodeId owner = 0;
    RoomId party = 0;  ///< See store::Room::party_id().
    int capacity = 0;
    std::string name;
    std::string blueprint;
    std::string kind;
  };

  // Actions that write to the client. The other actions are messages for other actors.

  struct SendJoined {
    std::uint32_t request = 0;  ///< 0 if the client has not asked for it.
    RoomInfo room;
    std::int64_t visit = 0;
    Attached attached;
    /// The client was in this room before, on another connection or under another owner. So it may
    /// now send many inputs again.
    bool is_recovery = false;
  };
  struct SendSettlement {
    Bytes settlement;
    room::Profile profile;
    SharedClusterView view;
  };
  struct SendLeft {
    std::uint32_t request = 0;
    RoomId room = 0;
    std::string reason;
  };
  struct SendRefusal {
    std::uint32_t request = 0;
    std::string reason;
    bool is_reason_from_game = false;
  };

  /// A SubmitInput goes to the room of the last SendJoined. After a Disconnect the state is
  /// `closed`.
  using Action =
      std::variant<RouteToRoom, SubmitInput, ReserveRequest, LocateRequest, FindRoomRequest,
                   SendJoined, SendSettlement, SendLeft, SendRefusal, Disconnect>;
  using Actions = std::vector<Action>;

  /// The session's attaches get the serial numbers that follow that of `base_attach_id`.
  Travel(store::Identity identity, AttachId base_attach_id, store::Timing timing,
         std::uint32_t grace_ms);

  /// Returns what the session must do, in order. Throws std::logic_error if an invariant is broken.
  Actions step(Event event, Clock::time_point now);

  // Inputs and frames are the hot path. They never change the state, so they bypass step().

  /// Adds an input to the tail, which must not have it yet. Returns the message for the room if the
  /// session is attached. Otherwise the input is sent after the next attach.
  std::optional<SubmitInput> submit(PlayerInput input, Clock::time_point now);

  /// Notes what a frame acknowledges and refuses. Returns false if the frame is not for the current
  /// attach, so that the client must not get it.
  bool accept(const room::Delivery& delivery) {
    if (state_ != State::playing || delivery.attach_id != attach_id_) return false;
    if (delivery.has_ack) inputs_.acknowledge(delivery.ack);
    refused_up_to_ = std::max(*refused_up_to_, delivery.last_refused);
    return true;
  }

  State state() const { return state_; }
  Phase phase() const { return request_ ? request_->phase : Phase::none; }
  std::optional<Clock::time_point> deadline() const { return deadline_; }
  const store::Identity& identity() const { return identity_; }
  const InputTail& inputs() const { return inputs_; }
  AttachId attach_id() const { return attach_id_; }

  /// The room that the client believes it is in, or 0.
  RoomId client_room() const { return client_room_; }

 private:
  /// The join, portal or leave that is under way.
  struct Request {
    enum class Kind : std::uint8_t { join, portal, leave };

    Kind kind{};
    Phase phase{};
    std::uint32_t id = 0;  ///< The client's number for it. A portal has none.
    store::Destination destination;
    RoomId reserved_room = 0;
    bool has_lost_a_reservation = false;

    // These count the attempts, which are limited.
    int early_reservations = 0;
    int times_turned_away = 0;
    int rooms_opened = 0;
  };

  /// One call of step(). See travel_step.hpp.
  class Step;

  /// Whether an attach is on its way to the room, or waits for the room's reply.
  bool is_attaching() const;
  bool is_attached() const { return state_ == State::playing || is_attaching(); }

  /// In all states but these two, the session is searching for the player's room.
  bool is_settled() const { return state_ == State::lobby || state_ == State::playing; }

  SubmitInput to_message(PlayerInput input, bool is_late) const;
  void check_invariants() const;

  // Each input and each frame reads these, so they lie together.
  State state_ = State::lobby;
  /// The seat has taken no input, but the client may have played this visit before. Its next game
  /// input then counts as sent again, however late it comes. See ArrivalGate.
  bool expects_resend_ = false;
  AttachId attach_id_;  ///< Of the latest attach.
  /// The last input whose refusal the client has had. It is unknown until the first attach.
  std::optional<room::InputNumber> refused_up_to_;
  RoomId client_room_ = 0;
  Clock::time_point resending_until_;  ///< Until then, the client may be sending inputs again.
  InputTail inputs_;
  store::Identity identity_;

  RoomInfo room_;  ///< The room that the session is attached to, or is searching for.
  std::int64_t visit_ = 0;
  room::Epoch epoch_ = 0;  ///< The room's epoch at the last attach that succeeded.
  /// The attach that brings the avatar. It is kept until the room has confirmed it.
  std::unique_ptr<room::Attach> entry_;
  std::unique_ptr<Request> request_;

  // The search for the room.
  Clock::time_point search_began_;
  int retries_ = 0;
  /// The visit may have ended, so it is not enough to find the room's owner.
  bool must_locate_ = false;
  /// A SeatAssigned has come since the session last asked where the account is.
  bool has_assigned_seat_ = false;
  std::optional<Clock::time_point> deadline_;

  store::Timing timing_;
  std::uint32_t grace_ms_;
};

}  // namespace troupe::actors

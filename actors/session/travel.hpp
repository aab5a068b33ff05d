#pragma once

#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "actors/protocol.hpp"
#include "actors/session/input_tail.hpp"

namespace troupe::actors {

/// Takes a logged-in player into rooms, through portals and out again, and finds its room after a
/// move or a crash. The database decides where the player belongs, and this follows it.
///
/// It is a state machine that does no I/O and reads no clock. step() is its only transition
/// function. It uses no actor handle in an event, and leaves those in its commands empty.
class Travel {
 public:
  /// Where the player stands with its room.
  enum class State : std::uint8_t {
    /// In no room.
    lobby,
    /// Has asked the database where the account is: after a resume, or as its stay may have ended.
    locating,
    /// Attaches with the avatar, to take a reserved seat: the last step of a join or a portal.
    entering,
    /// Seated. Inputs go to the room, and frames come back.
    playing,
    /// The room has named its new owner. Attaches there.
    following_move,
    /// The link to the room's node broke. Attaches to the same node, and the shard holds that until
    /// the link is back or the node is marked dead.
    reconnecting,
    /// The room is not where it was, as in a takeover. Has asked the database who runs it now.
    finding_room,
    /// Attaches to a room that has the avatar: after a resume or a takeover, or for a new snapshot.
    rejoining,
    /// The last try led nowhere. Tries again at the deadline.
    backing_off,
    /// Must locate, or was turned away, and waits for the answer to a reservation. With one
    /// question about the account open at a time, no answer is older than the one before it.
    awaiting_reservation,
    /// The connection is over.
    closed,
  };

  /// How far the player's join, portal or leave has come. It has one at a time, and that goes on
  /// through the states above, because a room can move or crash at any point of it.
  enum class Phase : std::uint8_t {
    /// Nothing is under way.
    none,
    /// Waits until the player is seated or in the lobby, or for a pause to pass.
    queued,
    /// Has asked the database for a seat.
    reserving,
    /// Asks its room to let the avatar go, again after each attach, until the stay has ended.
    leaving,
    /// The account is in the reserved room, which has yet to seat it.
    arriving,
  };

  // Events, beside the messages of rooms and of the store.

  /// The first event after a login, if the account or its client may be in `room`.
  struct Resume {
    RoomId room = 0;
  };
  struct JoinRequest {
    std::uint32_t request = 0;
    store::Destination destination;
  };
  struct LeaveRequest {
    std::uint32_t request = 0;
  };
  /// The client has missed frames, and needs a new scene and snapshot.
  struct Refresh {};
  /// The time is at or past deadline().
  struct Timeout {};
  struct ConnectionClosed {};

  using Event = std::variant<Resume, JoinRequest, LeaveRequest, Refresh, Timeout, ConnectionClosed,
                             ReserveReply, LocateReply, FindRoomReply, Attached, PortalReached,
                             Detached, SeatAssigned>;

  // Commands, beside the messages to the shard, the room and the store. These are for the client.

  struct SendJoined {
    std::uint32_t request = 0;
    store::Room room;
    std::int64_t visit = 0;
    Attached seated;
    bool follows_failure = false;  ///< The client had this room on another connection or owner.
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

  /// A Submit is for the room of the last SendJoined. After a Dismiss, the state is `closed`.
  using Command =
      std::variant<RouteToRoom, SubmitInput, ReserveRequest, LocateRequest, FindRoomRequest,
                   SendJoined, SendSettlement, SendLeft, SendRefusal, Disconnect>;
  using Commands = std::vector<Command>;

  /// Each attach takes the next serial after that of `first`.
  Travel(store::Identity identity, AttachId first, store::Timing timing, std::uint32_t grace_ms);

  /// Returns what to do, in order. Throws std::logic_error if an invariant no longer holds.
  Commands step(Event event, Clock::time_point now);

  // Inputs and frames change no state, so they go past step() and build no commands.

  /// Keeps an input, which must be new to inputs(). Returns it if it can go to the room now.
  std::optional<SubmitInput> submit(PlayerInput input, Clock::time_point now);

  /// Takes note of a tick's acknowledgement and refusals. False if the client must not get it.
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

  /// The room that the client knows itself to be in, or 0.
  RoomId client_room() const { return client_room_; }

 private:
  struct Request {
    enum class Kind : std::uint8_t { join, portal, leave };

    Kind kind{};
    Phase phase{};
    std::uint32_t id = 0;  ///< The client's number for it. A portal has none.
    store::Destination destination;
    RoomId reserved = 0;  ///< The room that has a seat for it.
    int early_tries = 0;  ///< Refused because the database had not heard of the last arrival.
    bool has_lost_a_seat = false;
    int times_turned_away = 0;
    int rooms_opened = 0;
  };

  /// One call of step(), and the rules for each event.
  class Transition;

  /// Whether the room, or a shard on the way to it, has this session's attach.
  bool is_attaching() const;
  bool is_attached() const { return state_ == State::playing || is_attaching(); }
  SubmitInput to_submit(PlayerInput input, bool is_late) const;
  void check_invariants() const;

  // What each input and each frame reads comes first.
  State state_ = State::lobby;
  /// The seat has taken no input, but the client may have played this visit before. Its next game
  /// input then counts as sent again, however late it comes. See ArrivalGate.
  bool expects_resend_ = false;
  AttachId attach_id_;                              ///< Of the latest attach.
  std::optional<room::InputNumber> refused_up_to_;  ///< Known once it has been seated.
  RoomId client_room_ = 0;
  Clock::time_point late_until_;  ///< Until then, the client may be sending inputs again.
  InputTail inputs_;
  store::Identity identity_;

  store::Room room_;  ///< The one that it is seated in, or is looking for.
  std::int64_t stay_ = 0;
  room::Epoch epoch_ = 0;                ///< In which it was last seated there.
  std::unique_ptr<room::Attach> entry_;  ///< With the avatar, until the room has that.
  std::unique_ptr<Request> request_;

  // A search lasts while the player is neither seated nor in the lobby.
  Clock::time_point search_began_;
  int retries_ = 0;
  bool must_locate_ =
      false;  ///< The stay may have ended, so the room's owner is not enough to know.
  bool was_summoned_ = false;  ///< Since it last asked where the account is.
  std::optional<Clock::time_point> deadline_;

  store::Timing timing_;
  std::uint32_t grace_ms_;
};

}  // namespace troupe::actors

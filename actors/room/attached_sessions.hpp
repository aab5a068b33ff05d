#pragma once

#include <functional>
#include <optional>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include "actors/protocol.hpp"
#include "actors/room/player_map.hpp"
#include "room/frame_encoder.hpp"

namespace troupe::actors {

/// The sessions that are attached to one room. It turns the outcome of each tick into what each
/// session must be sent.
class AttachedSessions {
 public:
  /// Where an attach came from: a session on this node, or the link to the session's node.
  using Sender = std::variant<SessionActor, LinkActor>;

  /// A message for the session itself, and not for its client.
  using Notice = std::variant<Attached, PortalReached, Detached>;

  /// Carries messages to the sessions. A test can put its own network here.
  class Output {
   public:
    virtual ~Output() = default;
    virtual void send(const Sender& to, Notice notice) = 0;

    /// `to` has one entry for each of the frames' deliveries, in the same order.
    virtual void send(room::Frames frames, std::span<const Sender* const> to) = 0;
  };

  /// The most that one tick may send one player in the game's messages. Further messages are
  /// dropped, but answers never are.
  static constexpr std::size_t max_message_bytes_per_tick = 256 << 10;

  /// The output that sends actor messages.
  static Output& to_actors();

  /// `output` must outlive it.
  AttachedSessions(RoomId room, room::Epoch epoch, Output& output = to_actors())
      : room_(room), epoch_(epoch), output_(output) {}

  /// Adds the session in place of the player's older one. Returns false if the player already has a
  /// newer connection.
  bool attach(const RouteToRoom& route, std::int64_t connection, std::int64_t login);

  /// Removes the session. Returns false if `attach_id` is no longer the player's.
  bool detach(ObjectId player, AttachId attach_id);

  /// Returns null if `attach_id` is no longer the player's.
  room::PendingOutput* find(ObjectId player, AttachId attach_id);

  /// Call this after each tick, before send_tick(). The players who left in it still get its
  /// messages and answers, but no more frames. Their sessions then wait for unseat_departed().
  void hold_departed(const std::vector<room::Consequence>& consequences);

  /// Sends a tick to all sessions. One that attached in it first gets what `make_attached` returns.
  void send_tick(room::Machine& machine, const room::TickOutcome& outcome,
                 const std::function<Attached()>& make_attached);

  /// For a room that is closing. Sends the messages that its rules made as the players left.
  void send_last_messages(const room::Machine& machine, const room::TickOutcome& outcome);

  /// Announces a reward that is now stored. It goes out with the next tick, or if the player has
  /// left, when its session is detached.
  void send_reward(const store::CommitReceipt::ProfileUpdate& update,
                   const content::Bundle& content);

  /// Detaches the session of a player whose departure is now stored.
  void unseat_departed(const room::PlayerVisit& departed);

  /// Sends all that is pending, and detaches every session. `moved_to` is the new owner, or 0.
  void unseat_all(NodeId moved_to);

  /// How many of the game's messages were dropped since the last call.
  std::size_t take_dropped() { return std::exchange(dropped_, 0); }

  void release_memory();

 private:
  struct Attachment {
    room::PendingOutput pending;
    Sender sender;
    std::int64_t connection = 0;
    std::int64_t login = 0;
    std::optional<room::InputNumber> refused_up_to;  ///< As RouteToRoom gave it.
    bool has_left_in_this_tick = false;
  };

  Attachment* find(ObjectId player) { return attached_.find(player); }
  Attachment* find_departed(ObjectId player);
  Attachment* find_in_this_tick(ObjectId player);

  void confirm_attaches(const room::Machine& machine,
                        const std::function<Attached()>& make_attached);
  void queue_outcome(const room::Machine& machine, const room::TickOutcome& outcome);
  void queue_messages(const room::Effects& effects);
  room::Frames begin_frames();
  void add_delivery_without_state(Attachment& attachment, room::Frames& frames);
  void add_deliveries_for_departed(room::Frames& frames);
  void send_frames(room::Frames frames);
  void send_detached(const Attachment& attachment, Detached::Cause cause, NodeId moved_to = 0);

  RoomId room_;
  room::Epoch epoch_;
  Output& output_;
  PlayerMap<Attachment> attached_;
  std::vector<ObjectId> newly_attached_;                   ///< Since the last tick.
  std::vector<std::pair<ObjectId, Attachment>> departed_;  ///< Until their departures are stored.
  std::vector<const Sender*> receivers_;  ///< One for each delivery of the frames being built.
  std::size_t dropped_ = 0;
};

}  // namespace troupe::actors

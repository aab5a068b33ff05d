#pragma once

#include <vector>

#include "actors/protocol.hpp"
#include "actors/room/player_map.hpp"
#include "room/frame_encoder.hpp"

namespace troupe::actors {

/// The sessions that are attached to one room, and what the room sends them.
class AttachedSessions {
 public:
  /// A session on this node, or the link toward its node.
  using Sender = std::variant<SessionActor, LinkActor>;
  using Notice = std::variant<Attached, PortalReached, Detached>;

  /// Carries what the audience sends. A test can put its own network here.
  class Output {
   public:
    virtual ~Output() = default;
    virtual void send(const Sender& to, Notice notice) = 0;

    /// `to` has an entry for each of the frames' deliveries.
    virtual void send(room::Frames frames, std::span<const Sender* const> to) = 0;
  };

  /// What one tick may send one player in messages. More of them are dropped, but no answer is.
  static constexpr std::size_t max_message_bytes_per_tick = 256 << 10;

  /// Sends actor messages.
  static Output& to_actors();

  /// `output` must outlive it.
  AttachedSessions(RoomId room, room::Epoch epoch, Output& output = to_actors())
      : room_(room), epoch_(epoch), output_(output) {}

  /// Takes an attach, in place of the player's older one. False if there is a newer one.
  bool attach(const RouteToRoom& attach, std::int64_t connection, std::int64_t login);

  /// Takes a detach. False if its attach is not the player's any more.
  bool detach(ObjectId player, AttachId attach_id);

  /// Null unless the attach is the player's.
  room::Recipient* find(ObjectId player, AttachId attach_id);

  /// Sends a tick to all. `seated` makes what those who attached in it are told first.
  void send_tick(room::Machine& machine, const room::TickOutcome& outcome,
                 const std::function<Attached()>& seated);

  /// For a room that all have left: sends what its rules said as they did.
  void send_last_messages(const room::Machine& machine, const room::TickOutcome& outcome);

  /// How many messages were dropped since the last call.
  std::size_t take_dropped() { return std::exchange(dropped_, 0); }

  void release_memory();

  /// Those who left get that tick's messages and answers. Then they wait, unseen, until the store
  /// has their departure.
  void hold_departed(const std::vector<room::Consequence>& consequences);
  void unseat_departed(const room::PlayerVisit& departed);

  void send_reward(const store::CommitReceipt::ProfileUpdate& paid, const content::Bundle& content);

  /// Sends what is still to be announced, then unseats all. `moved_to` is the new owner, or 0.
  void unseat_all(NodeId moved_to);

 private:
  struct Watcher {
    room::Recipient viewer;
    Sender sender;
    std::int64_t connection = 0;
    std::int64_t login = 0;
    std::optional<room::InputNumber> refused_up_to;  ///< See Route.
    bool has_just_left = false;
  };

  Watcher* find(ObjectId player) { return watchers_.find(player); }
  Watcher* find_listener(ObjectId player);
  void note_sends(const room::Effects& effects);
  void add_notices(Watcher& watcher, room::Frames& frames);
  void add_last_notices(room::Frames& frames);
  void seat_newcomers(const room::Machine& machine, const std::function<Attached()>& seated);
  void note(const room::Machine& machine, const room::TickOutcome& outcome);
  void unseat(const Watcher& watcher, Detached::Cause cause, NodeId moved_to = 0);

  RoomId room_;
  room::Epoch epoch_;
  Output& output_;
  PlayerMap<Watcher> watchers_;
  std::vector<ObjectId> newcomers_;
  std::vector<std::pair<ObjectId, Watcher>> leaving_;
  std::vector<const Sender*> receivers_;
  std::size_t dropped_ = 0;
};

}  // namespace troupe::actors

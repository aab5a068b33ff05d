#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "actors/link/batch.hpp"
#include "actors/runtime/context.hpp"

namespace troupe::actors {

/// The attaches that cross one link: which local session or room each of the peer's items is for.
class Switchboard {
 public:
  Switchboard(const Context& node, NodeId self, NodeId peer)
      : node_(node), self_(self), peer_(peer) {}

  /// Each takes note of a message on its way to the peer, and returns whether it is to be sent.
  bool note(const RouteToRoom& route);
  bool note(const Attached& seated);
  bool note(const Detached& unseated) {
    return their_sessions_.erase(unseated.attach_id.serial) > 0;
  }
  bool is_ours(AttachId attach_id) const { return our_sessions_.contains(attach_id.serial); }

  /// Passes on an item from the peer. `link` stands in for the far session or room.
  void deliver(PeerItem& item, const LinkActor& link);

  /// Ends every attach, on both sides.
  void disconnect_all();

 private:
  struct TheirSession {
    RoomHandle room;  ///< Empty until it is seated.
    RoomId room_id = 0;
    ObjectId player{};
    std::int64_t connection = 0;
  };

  template <class Message>
  void to_session(Message& message);
  template <class Message>
  void to_room(Message& message);
  void deliver_plays(InputBatch& plays);
  void deliver_frames(const RelayFrames& relay);
  void deliver_route(RouteToRoom& route, const LinkActor& link);

  const Context& node_;
  NodeId self_;
  NodeId peer_;
  boost::unordered_flat_map<std::uint64_t, SessionActor> our_sessions_;
  boost::unordered_flat_map<std::uint64_t, TheirSession> their_sessions_;
};

}  // namespace troupe::actors

#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "actors/link/batch.hpp"
#include "actors/runtime/context.hpp"

namespace troupe::actors {

/// Keeps track of the attaches that cross one link. From those it knows which of this node's
/// sessions or rooms each item from the peer is for.
class LinkRouter {
 public:
  LinkRouter(const Context& node, NodeId self, NodeId peer)
      : node_(node), self_(self), peer_(peer) {}

  /// Each of these notes a message that is on its way to the peer. It returns false if the message
  /// belongs to an attach that has ended, and so must be dropped.
  bool note_outgoing(const RouteToRoom& route);
  bool note_outgoing(const Attached& attached);
  bool note_outgoing(const Detached& detached) {
    return remote_sessions_.erase(detached.attach_id.serial) > 0;
  }
  bool has_local_session(AttachId attach_id) const {
    return local_sessions_.contains(attach_id.serial);
  }

  /// Sends an item from the peer to the actor that it is for. That actor sends its replies to
  /// `link`.
  void deliver(PeerItem& item, const LinkActor& link);

  /// Tells this node's sessions and rooms that all their attaches across the link have ended.
  void detach_all();

 private:
  /// A session on the peer that attaches to a room on this node.
  struct RemoteSession {
    RoomHandle room;  ///< Empty until the room has confirmed the attach.
    RoomId room_id = 0;
    ObjectId player{};
    std::int64_t connection = 0;
  };

  template <class Message>
  void to_session(Message& message);
  template <class Message>
  void to_room(Message& message);
  void deliver_inputs(InputBatch& batch);
  void deliver_frames(const RelayFrames& relay);
  void deliver_route(RouteToRoom& route, const LinkActor& link);

  const Context& node_;
  NodeId self_;
  NodeId peer_;

  // Both are keyed by the serial number of the attach.
  boost::unordered_flat_map<std::uint64_t, SessionActor> local_sessions_;
  boost::unordered_flat_map<std::uint64_t, RemoteSession> remote_sessions_;
};

}  // namespace troupe::actors

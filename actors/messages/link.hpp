#pragma once

#include "actors/interfaces.hpp"

/// The messages with which a shard manages its links to other nodes. A link is spawned by the
/// shard, to dial a peer, or by the listener, when a peer has dialled this node.
namespace troupe::actors {

/// The peer has proved its certificate and sent its hello. The shard answers with an AcceptLink or
/// a CloseLink.
struct LinkOpened {
  LinkActor link;
  NodeId peer = 0;
  NodeId self = 0;  ///< The node that the peer means to reach.
};

/// The shard uses this link for all messages to the peer from now on.
struct AcceptLink {
  std::string peer_name;
};

/// The connection has failed or has broken. The shard answers with a CloseLink.
struct LinkLost {
  LinkActor link;
  NodeId peer = 0;                    ///< 0 if the peer dialled and never said who it is.
  bool has_handshake_failed = false;  ///< There was a connection, but no hello came over it.
};

/// Ends the link actor.
struct CloseLink {
  bool peer_is_dead = false;  ///< If so, the link first tells the peer, which may not know yet.
};

}  // namespace troupe::actors

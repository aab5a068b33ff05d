#pragma once

#include <map>

#include "actors/runtime/context.hpp"

namespace troupe::actors {

/// A shard's links, one to each other live node. Of two nodes, the one with the higher id dials.
class Peers {
 public:
  /// It runs on `loop`, and must outlive that loop's thread.
  Peers(Loop& loop, const Context& node) : loop_(loop), node_(node) {}

  /// Opens links to the nodes that are new in the view, and closes those to nodes that have left
  /// it.
  void update(const ClusterView& view);

  /// Closes all links. Call it when this node has been marked dead.
  void drop_all();

  /// Sends the message to the room's owner. While that link is down, an attach is held until the
  /// link is back or the owner is marked dead.
  void forward(RouteToRoom& route);

  /// Drops the message if the link is down.
  void forward(InboxChanged changed) const;

  void on(const LinkOpened& opened);
  void on(const LinkLost& lost);

  std::size_t size() const { return peers_.size(); }

 private:
  struct Peer {
    store::Node node;
    LinkActor link;
    bool is_up = false;
    bool was_up = false;
    bool is_being_probed = false;
    int failed_handshakes = 0;                  ///< In a row.
    std::map<std::uint64_t, RouteToRoom> held;  ///< Attaches, by their serial numbers.
  };

  void dial_if_caller(Peer& peer, std::chrono::milliseconds pause);
  void probe(Peer& peer);
  static void drop(const Peer& peer, CloseLink request);

  Loop& loop_;
  const Context& node_;
  NodeId self_ = 0;
  std::map<NodeId, Peer> peers_;
};

}  // namespace troupe::actors

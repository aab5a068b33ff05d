#pragma once

#include <map>

#include "actors/runtime/context.hpp"

namespace troupe::actors {

/// A shard's links: one to each other node in its view. Of each pair, the higher id dials.
class Peers {
 public:
  /// It runs on `loop`, and must outlive that loop's thread.
  Peers(Loop& loop, const Context& node) : loop_(loop), node_(node) {}

  /// Calls the nodes that are new, and bids farewell to those that are gone.
  void follow(const ClusterView& view);

  /// For when this node is dead.
  void drop_all();

  /// An attach waits while the link to its owner is down.
  void forward(RouteToRoom& route);
  void forward(InboxChanged nudge) const;

  void on(const LinkOpened& linked);
  void on(const LinkLost& lost);

  std::size_t size() const { return peers_.size(); }

 private:
  struct Peer {
    store::Node node;
    LinkActor link;
    bool is_up = false;
    bool was_up = false;
    bool is_being_probed = false;
    int refusals = 0;
    std::map<std::uint64_t, RouteToRoom> held;  ///< By attach id, so one for each session at most.
  };

  void dial_if_ours(Peer& peer, std::chrono::milliseconds pause);
  void probe(Peer& peer);
  static void drop(const Peer& peer, CloseLink order);

  Loop& loop_;
  const Context& node_;
  NodeId self_ = 0;
  std::map<NodeId, Peer> peers_;
};

}  // namespace troupe::actors

#include "actors/shard/peers.hpp"

#include "actors/runtime/loop_actor.hpp"
#include "actors/spawn.hpp"
#include "net/dial.hpp"

namespace troupe::actors {
namespace {

constexpr std::chrono::milliseconds redial_pause{100};
constexpr int refusals_to_complain = 10;

}  // namespace

void Peers::follow(const ClusterView& view) {
  self_ = view.self.id;
  auto gone = std::exchange(peers_, {});
  for (const store::Node& other : view.nodes) {
    if (other.id == self_) continue;
    if (auto known = gone.extract(other.id)) {
      probe(peers_.insert(std::move(known)).position->second);
    } else {
      dial_if_ours(peers_[other.id] = {other}, {});
    }
  }
  for (const auto& [id, peer] : gone) drop(peer, {.peer_is_dead = true});
}

void Peers::drop_all() {
  for (const auto& [id, peer] : std::exchange(peers_, {})) drop(peer, {});
}

void Peers::forward(RouteToRoom& route) {
  const auto found = peers_.find(route.owner);
  if (found == peers_.end()) return route.reject();
  Peer& peer = found->second;
  if (peer.is_up) return tell(peer.link, std::move(route));
  const std::uint64_t serial = route.attach_id.serial;
  if (route.is_attach()) {
    peer.held.insert_or_assign(serial, std::move(route));
  } else {
    peer.held.erase(serial);
  }
}

void Peers::forward(InboxChanged nudge) const {
  const auto found = peers_.find(nudge.node);
  if (found != peers_.end() && found->second.is_up) tell(found->second.link, nudge);
}

// A caller that is not in the view yet is turned away, and soon calls again.
void Peers::on(const LinkOpened& linked) {
  const auto found = peers_.find(linked.peer);
  if (linked.self != self_ || found == peers_.end()) return tell(linked.link, CloseLink{});
  Peer& peer = found->second;
  if (peer.link != linked.link) tell(std::exchange(peer.link, linked.link), CloseLink{});
  peer.is_up = peer.was_up = true;
  peer.refusals = 0;
  tell(peer.link, AcceptLink{peer.node.name});
  for (auto& [serial, attach] : std::exchange(peer.held, {})) tell(peer.link, std::move(attach));
}

void Peers::on(const LinkLost& lost) {
  tell(lost.link, CloseLink{});
  const auto found = peers_.find(lost.peer);
  if (found == peers_.end() || found->second.link != lost.link) return;
  Peer& peer = found->second;
  peer.link = nullptr;
  peer.is_up = false;
  if (lost.was_refused && ++peer.refusals == refusals_to_complain) {
    spdlog::warn("cannot talk to node {}; does it have this cluster's certificates?",
                 peer.node.name);
  }
  probe(peer);
  dial_if_ours(peer, redial_pause);
}

// A broken link and a port that refuses are the evidence that a process has died, which spares the
// wait for its lease. Both ends look for it, though only one of them dials.
void Peers::probe(Peer& peer) {
  if (peer.is_up || !peer.was_up || std::exchange(peer.is_being_probed, true)) return;
  const NodeId id = peer.node.id;
  const store::Address& address = peer.node.cluster_address;
  net::dial(
      loop_.io(), address.host, address.port, std::chrono::seconds(1),
      [this, id](const std::optional<net::Socket>&) {
        if (const auto found = peers_.find(id); found != peers_.end()) {
          found->second.is_being_probed = false;
        }
      },
      [this, id] { tell(node_.lease, PeerRefused{id}); });
}

void Peers::dial_if_ours(Peer& peer, std::chrono::milliseconds pause) {
  if (self_ < peer.node.id) return;
  Loop& loop = *node_.game_loops[peer.node.id % node_.game_loops.size()];
  peer.link = spawn_link(loop, node_, self_, peer.node, pause);
}

void Peers::drop(const Peer& peer, CloseLink order) {
  tell(peer.link, order);
  for (const auto& [serial, attach] : peer.held) attach.reject();
}

}  // namespace troupe::actors

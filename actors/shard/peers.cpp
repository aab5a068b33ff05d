#include "actors/shard/peers.hpp"

#include "actors/runtime/loop_actor.hpp"
#include "actors/spawn.hpp"
#include "net/dial.hpp"

namespace troupe::actors {
namespace {

constexpr std::chrono::milliseconds redial_pause{100};
constexpr int failed_handshakes_to_warn = 10;

}  // namespace

void Peers::update(const ClusterView& view) {
  self_ = view.self.id;
  auto gone = std::exchange(peers_, {});
  for (const store::Node& other : view.nodes) {
    if (other.id == self_) continue;
    if (auto known = gone.extract(other.id)) {
      probe(peers_.insert(std::move(known)).position->second);
    } else {
      dial_if_caller(peers_[other.id] = {other}, {});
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

void Peers::forward(InboxChanged changed) const {
  const auto found = peers_.find(changed.node);
  if (found != peers_.end() && found->second.is_up) tell(found->second.link, changed);
}

// A peer that is not in the view yet is turned away. It soon dials again.
void Peers::on(const LinkOpened& opened) {
  const auto found = peers_.find(opened.peer);
  if (opened.self != self_ || found == peers_.end()) return tell(opened.link, CloseLink{});
  Peer& peer = found->second;
  if (peer.link != opened.link) tell(std::exchange(peer.link, opened.link), CloseLink{});
  peer.is_up = peer.was_up = true;
  peer.failed_handshakes = 0;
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
  if (lost.has_handshake_failed && ++peer.failed_handshakes == failed_handshakes_to_warn) {
    spdlog::warn("cannot talk to node {}; does it have this cluster's certificates?",
                 peer.node.name);
  }
  probe(peer);
  dial_if_caller(peer, redial_pause);
}

// If a link has broken and the peer's port then refuses a connection, its process has died. The
// cluster then need not wait for its lease to end. Both sides probe, though only one of them dials.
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

void Peers::dial_if_caller(Peer& peer, std::chrono::milliseconds pause) {
  if (self_ < peer.node.id) return;
  Loop& loop = *node_.game_loops[peer.node.id % node_.game_loops.size()];
  peer.link = spawn_link(loop, node_, self_, peer.node, pause);
}

void Peers::drop(const Peer& peer, CloseLink request) {
  tell(peer.link, request);
  for (const auto& [serial, attach] : peer.held) attach.reject();
}

}  // namespace troupe::actors

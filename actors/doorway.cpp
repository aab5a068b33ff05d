#include "actors/doorway.hpp"

#include <algorithm>

#include "actors/spawn.hpp"
#include "net/proxy_protocol.hpp"

namespace troupe::actors {
namespace {

// Even a connection that is refused costs a loop as much as a player's second. So a storm of them
// gets only the time that the rooms leave over, and a trickle if they leave none.
std::chrono::milliseconds pause_for(const Loop& loop) {
  const auto pressed_for = loop.effort(Clock::now()).since_rest - Ticker::phase_length;
  return std::clamp(std::chrono::ceil<std::chrono::milliseconds>(pressed_for / 2), {},
                    Ticker::phase_length);
}

}  // namespace

Doorway::Doorway(Loop& accepting_loop, const Context& node)
    : node_(node), site_{net::Pages(node.settings.pages), node.settings.origins} {
  const Settings& settings = node.settings;
  auto& io = accepting_loop.io();
  if (settings.is_gateway) {
    tcp_.emplace(io, settings.listen.host, settings.listen.port, "clients");
    web_.emplace(io, settings.listen.host, settings.listen.port + 1, "browsers");
    if (!settings.tls_chain.empty()) tls_.emplace(settings.tls_chain, settings.tls_key);
  }
  cluster_.emplace(io, settings.cluster_listen.host, settings.cluster_listen.port, "other nodes");
}

void Doorway::open() {
  cluster_->start([this](net::Socket socket) { return admit_peer(std::move(socket)); });
  if (!node_.settings.is_gateway) return;
  tcp_->start([this](net::Socket socket) { return admit_client(std::move(socket), false); });
  web_->start([this](net::Socket socket) { return admit_client(std::move(socket), true); });
}

std::chrono::milliseconds Doorway::admit_peer(net::Socket socket) {
  Loop& loop = next_loop(peers_);
  spawn_link(loop, node_, std::move(socket));
  return pause_for(loop);
}

std::chrono::milliseconds Doorway::admit_client(net::Socket socket, bool is_websocket) {
  Loop& loop = next_loop(clients_);
  auto transport = loop.clients().adopt(std::move(socket));
  if (node_.settings.is_behind_proxy) transport = net::behind_proxy(transport);
  if (tls_) transport = tls_->secure(transport);
  if (is_websocket) transport = net::over_websocket(transport, site_);
  spawn_session(loop, node_, std::move(transport));
  return pause_for(loop);
}

Loop& Doorway::next_loop(std::size_t& turn) const {
  return *node_.game_loops[turn++ % node_.game_loops.size()];
}

}  // namespace troupe::actors

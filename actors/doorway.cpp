#include "actors/doorway.hpp"

#include "actors/spawn.hpp"
#include "net/proxy_protocol.hpp"

namespace troupe::actors {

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
  cluster_->start(
      [this](net::Socket socket) { spawn_link(next_loop(peers_), node_, std::move(socket)); });
  if (!node_.settings.is_gateway) return;
  tcp_->start([this](net::Socket socket) { admit_client(std::move(socket), false); });
  web_->start([this](net::Socket socket) { admit_client(std::move(socket), true); });
}

void Doorway::admit_client(net::Socket socket, bool is_websocket) {
  Loop& loop = next_loop(clients_);
  auto transport = loop.clients().adopt(std::move(socket));
  if (node_.settings.is_behind_proxy) transport = net::behind_proxy(transport);
  if (tls_) transport = tls_->secure(transport);
  if (is_websocket) transport = net::over_websocket(transport, site_);
  spawn_session(loop, node_, std::move(transport));
}

Loop& Doorway::next_loop(std::size_t& turn) const {
  return *node_.game_loops[turn++ % node_.game_loops.size()];
}

}  // namespace troupe::actors

#include "actors/listener.hpp"

#include "actors/spawn.hpp"
#include "net/proxy_protocol.hpp"

namespace troupe::actors {
namespace {

/// How long to wait before accepting another connection for this loop. Even a connection that is
/// refused costs a loop as much as one player does in a second. So a burst of connections gets only
/// the time that the game leaves over. If it leaves none, connections are accepted slowly.
std::chrono::milliseconds pause_for(const Loop& loop) {
  using namespace std::chrono_literals;
  const Loop::Activity activity = loop.activity(Clock::now());
  if (activity.since_idle < 2 * Ticker::phase_length) return 0ms;
  return activity.has_handshakes_left ? Ticker::phase_length : 2ms;
}

}  // namespace

Listener::Listener(Loop& accepting_loop, const Context& node)
    : node_(node),
      site_{net::Pages(node.settings.pages, node.settings.sdk_pages), node.settings.origins} {
  const Settings& settings = node.settings;
  auto& io = accepting_loop.io();
  if (settings.is_gateway) {
    tcp_.emplace(io, settings.listen.host, settings.listen.port, net::PeerKind::tcp_client);
    web_.emplace(io, settings.listen.host, settings.listen.port + 1, net::PeerKind::web_client);
    if (settings.offers_udp) listen_for_udp(tcp_->endpoint());
    if (!settings.tls_chain.empty()) tls_.emplace(settings.tls_chain, settings.tls_key);
  }
  cluster_.emplace(io, settings.cluster_listen.host, settings.cluster_listen.port,
                   net::PeerKind::node);
}

void Listener::listen_for_udp(const boost::asio::ip::tcp::endpoint& endpoint) const {
  std::vector<net::udp::Server*> servers;
  servers.reserve(node_.game_loops.size());
  for (Loop* loop : node_.game_loops) servers.push_back(&loop->udp_clients());
  net::udp::Server::bind_all(servers, {endpoint.address(), endpoint.port()});
}

void Listener::open() {
  cluster_->start([this](net::Socket socket) { return accept_peer(std::move(socket)); });
  if (!node_.settings.is_gateway) return;
  tcp_->start([this](net::Socket socket) { return accept_client(std::move(socket), false); });
  web_->start([this](net::Socket socket) { return accept_client(std::move(socket), true); });
}

std::chrono::milliseconds Listener::accept_peer(net::Socket socket) {
  Loop& loop = next_loop(peer_turn_);
  spawn_link(loop, node_, std::move(socket));
  return pause_for(loop);
}

std::chrono::milliseconds Listener::accept_client(net::Socket socket, bool is_websocket) {
  // After a long wait in the kernel's queue, a handshake would often be for a client that has left.
  if (tls_ && net::has_hung_up(socket)) return {};
  Loop& loop = next_loop(client_turn_);
  auto transport = loop.clients().adopt(std::move(socket));
  if (node_.settings.is_behind_proxy) transport = net::behind_proxy(transport);
  if (tls_) transport = tls_->secure(transport);
  if (is_websocket) transport = net::over_websocket(transport, site_);
  spawn_session(loop, node_, std::move(transport));
  return pause_for(loop);
}

/// Takes the game loops in turn. It skips those that have no time to spare, unless none has any.
Loop& Listener::next_loop(std::size_t& turn) const {
  const std::vector<Loop*>& loops = node_.game_loops;
  for (std::size_t passed = 0; passed < loops.size(); ++passed, ++turn) {
    if (pause_for(*loops[turn % loops.size()]).count() == 0) break;
  }
  return *loops[turn++ % loops.size()];
}

}  // namespace troupe::actors

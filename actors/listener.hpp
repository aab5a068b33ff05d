#pragma once

#include <optional>

#include "actors/runtime/context.hpp"
#include "net/acceptor.hpp"
#include "net/tls.hpp"
#include "net/websocket.hpp"

namespace troupe::actors {

/// Listens on the node's ports. It spawns a session for each client that connects, and a link for
/// each other node, and spreads them over the game loops.
class Listener {
 public:
  /// Binds at once, or throws.
  Listener(Loop& accepting_loop, const Context& node);

  /// Begins to accept connections.
  void open();

  net::Pages& pages() { return site_.pages; }

 private:
  void listen_for_udp(const boost::asio::ip::tcp::endpoint& endpoint) const;

  // These two return how long to wait before accepting the next connection.
  std::chrono::milliseconds accept_peer(net::Socket socket);
  std::chrono::milliseconds accept_client(net::Socket socket, bool is_websocket);
  Loop& next_loop(std::size_t& turn) const;

  const Context& node_;
  net::WebSite site_;
  std::optional<net::TlsServer> tls_;
  std::optional<net::Acceptor> tcp_;
  std::optional<net::Acceptor> web_;
  std::optional<net::Acceptor> cluster_;
  std::size_t client_turn_ = 0;
  std::size_t peer_turn_ = 0;
};

}  // namespace troupe::actors

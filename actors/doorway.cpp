#include "actors/doorway.hpp"

#include "actors/spawn.hpp"
#include "net/proxy_protocol.hpp"
#include "net/tcp_transport.hpp"

namespace troupe::actors {

Doorway::Doorway(Loop& accepting_loop, const Context& node)
    : node_(node),
      site_{net::Pages(node.settings.pages), node.settings.origins},
      tcp_(accepting_loop.io(), node.settings.listen.host, node.settings.listen.port, "clients"),
      web_(accepting_loop.io(), node.settings.listen.host, node.settings.listen.port + 1,
           "browsers") {
  if (!node.settings.tls_chain.empty())
    tls_.emplace(node.settings.tls_chain, node.settings.tls_key);
}

void Doorway::open() {
  accept(tcp_, false);
  accept(web_, true);
}

void Doorway::accept(net::Acceptor& acceptor, bool is_websocket) {
  const auto turn = std::make_shared<std::size_t>();
  const auto loop = [this, turn]() -> Loop& {
    return *node_.game_loops[*turn % node_.game_loops.size()];
  };
  acceptor.start([loop]() -> net::asio::io_context& { return loop().io(); },
                 [=, this](net::Socket socket) {
                   auto transport = net::make_tcp_transport(std::move(socket), loop().sends());
                   if (node_.settings.is_behind_proxy) transport = net::behind_proxy(transport);
                   if (tls_) transport = tls_->secure(transport);
                   if (is_websocket) transport = net::over_websocket(transport, loop().io(), site_);
                   spawn_session(loop(), node_, std::move(transport));
                   ++*turn;
                 });
}

}  // namespace troupe::actors

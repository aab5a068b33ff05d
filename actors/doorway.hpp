#pragma once

#include <optional>

#include "actors/runtime/context.hpp"
#include "net/acceptor.hpp"
#include "net/tls.hpp"
#include "net/websocket.hpp"

namespace troupe::actors {

/// The two ports for clients. Each connection becomes a session on one of the game loops.
class Doorway {
 public:
  /// Binds at once, or throws.
  Doorway(Loop& accepting_loop, const Context& node);

  void open();

 private:
  void accept(net::Acceptor& acceptor, bool is_websocket);

  const Context& node_;
  net::WebSite site_;
  std::optional<net::TlsServer> tls_;
  net::Acceptor tcp_;
  net::Acceptor web_;
};

}  // namespace troupe::actors

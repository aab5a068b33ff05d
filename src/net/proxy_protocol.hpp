#pragma once

#include <optional>

#include "net/transport.hpp"

namespace troupe::net {

/// The header of the PROXY protocol, with which a load balancer tells a server the client's
/// address.
struct ProxyHeader {
  std::size_t size = 0;                            ///< 0 if more bytes are needed.
  std::optional<boost::asio::ip::address> client;  ///< Empty in a balancer's health check.
};

/// Parses a connection's first bytes. Returns nothing if they cannot be the start of a header.
std::optional<ProxyHeader> read_proxy_header(ByteSpan bytes);

/// Takes the client's address from a load balancer's PROXY header, version 1 or 2. A connection
/// without one is closed.
std::shared_ptr<Transport> behind_proxy(std::shared_ptr<Transport> below);

}  // namespace troupe::net

#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace boost::asio::ssl {
class context;  // NOLINT(readability-identifier-naming)
}

namespace troupe::bots {

/// Whose word a client takes for a server's name.
using TrustStore = std::shared_ptr<boost::asio::ssl::context>;

/// The authorities in a PEM file, or without one the system's. Throws if it cannot be used.
TrustStore load_trust_store(const std::string& file = {});

/// With `udp`, a client connects over TCP and then moves.
enum class Scheme : std::uint8_t { tcp, websocket, udp };

/// Where a client connects.
struct Gateway {
  std::string host;
  std::uint16_t port = 0;
  Scheme scheme = Scheme::tcp;
  TrustStore tls;  ///< Null for a connection in the clear.

  friend bool operator==(const Gateway&, const Gateway&) = default;
};

/// Reads `HOST:PORT`, bare or after `tls://`, `udp://`, `ws://` or `wss://`, separated by commas.
/// An IPv6 host is in brackets. `authorities` is for load_trust_store. Throws
/// std::invalid_argument.
std::vector<Gateway> parse_gateways(const std::string& list, const std::string& authorities = {});

std::string to_string(const Gateway& gateway);

}  // namespace troupe::bots

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace troupe::bots {

enum class Scheme : std::uint8_t { tcp, websocket };

/// Where a client connects.
struct Gateway {
  std::string host;
  std::uint16_t port = 0;
  Scheme scheme = Scheme::tcp;

  friend bool operator==(const Gateway&, const Gateway&) = default;
};

/// Reads `HOST:PORT` and `ws://HOST:PORT`, separated by commas. An IPv6 host is in brackets.
/// Throws std::invalid_argument.
std::vector<Gateway> parse_gateways(const std::string& list);

std::string to_string(const Gateway& gateway);

}  // namespace troupe::bots

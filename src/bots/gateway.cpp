#include "bots/gateway.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>
#include <charconv>
#include <stdexcept>

namespace troupe::bots {
namespace {

constexpr std::string_view websocket_prefix = "ws://";

Gateway parse_gateway(const std::string& text) {
  Gateway gateway;
  std::string_view rest = text;
  if (rest.starts_with(websocket_prefix)) {
    gateway.scheme = Scheme::websocket;
    rest.remove_prefix(websocket_prefix.size());
    if (rest.ends_with('/')) rest.remove_suffix(1);
  }
  const std::size_t colon = rest.rfind(':');
  const std::string_view port = colon == std::string_view::npos ? "" : rest.substr(colon + 1);
  const auto parsed = std::from_chars(port.begin(), port.end(), gateway.port);
  gateway.host = boost::trim_copy_if(std::string(rest.substr(0, colon)), boost::is_any_of("[]"));

  if (gateway.port == 0 || parsed.ptr != port.end() || gateway.host.empty() ||
      gateway.host.find('/') != std::string::npos) {
    throw std::invalid_argument(fmt::format("'{}' is not HOST:PORT or ws://HOST:PORT", text));
  }
  return gateway;
}

}  // namespace

std::vector<Gateway> parse_gateways(const std::string& list) {
  std::vector<std::string> items;
  boost::split(items, list, boost::is_any_of(","));
  std::vector<Gateway> gateways;
  gateways.reserve(items.size());
  for (const std::string& item : items) gateways.push_back(parse_gateway(boost::trim_copy(item)));
  return gateways;
}

std::string to_string(const Gateway& gateway) {
  const bool ipv6 = gateway.host.find(':') != std::string::npos;
  return fmt::format("{}{}:{}", gateway.scheme == Scheme::websocket ? websocket_prefix : "",
                     ipv6 ? "[" + gateway.host + "]" : gateway.host, gateway.port);
}

}  // namespace troupe::bots

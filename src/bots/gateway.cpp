#include "troupe/client.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string.hpp>
#include <boost/asio/ssl/context.hpp>
#include <charconv>
#include <stdexcept>

namespace troupe::bots {
namespace {

struct Prefix {
  std::string_view text;
  Scheme scheme;
  bool is_tls;
};

constexpr std::array<Prefix, 5> prefixes{{{"wss://", Scheme::websocket, true},
                                          {"ws://", Scheme::websocket, false},
                                          {"tls://", Scheme::tcp, true},
                                          {"udp://", Scheme::udp, true},
                                          {"", Scheme::tcp, false}}};

Gateway parse_gateway(const std::string& text, const std::string& authorities, TrustStore& trust) {
  const Prefix& prefix = *std::ranges::find_if(
      prefixes, [&](const Prefix& each) { return text.starts_with(each.text); });
  if (prefix.is_tls && !trust) trust = load_trust_store(authorities);
  Gateway gateway{.scheme = prefix.scheme, .tls = prefix.is_tls ? trust : nullptr};
  std::string_view rest = std::string_view(text).substr(prefix.text.size());
  if (prefix.scheme == Scheme::websocket && rest.ends_with('/')) rest.remove_suffix(1);
  const std::size_t colon = rest.rfind(':');
  const std::string_view port = colon == std::string_view::npos ? "" : rest.substr(colon + 1);
  const auto parsed = std::from_chars(port.begin(), port.end(), gateway.port);
  gateway.host = boost::trim_copy_if(std::string(rest.substr(0, colon)), boost::is_any_of("[]"));

  if (gateway.port == 0 || parsed.ptr != port.end() || gateway.host.empty() ||
      gateway.host.find('/') != std::string::npos) {
    throw std::invalid_argument(
        fmt::format("'{}' is not HOST:PORT, bare or after tls://, udp://, ws:// or wss://", text));
  }
  return gateway;
}

}  // namespace

TrustStore load_trust_store(const std::string& file) {
  namespace ssl = boost::asio::ssl;
  auto trust = std::make_shared<ssl::context>(ssl::context::tls_client);
  trust->set_verify_mode(ssl::verify_peer);
  boost::system::error_code error;
  std::ignore =
      file.empty() ? trust->set_default_verify_paths(error) : trust->load_verify_file(file, error);
  if (error) throw std::invalid_argument(fmt::format("cannot read certificates from '{}'", file));
  return trust;
}

std::vector<Gateway> parse_gateways(const std::string& list, const std::string& authorities) {
  std::vector<std::string> items;
  boost::split(items, list, boost::is_any_of(","));
  std::vector<Gateway> gateways;
  gateways.reserve(items.size());
  TrustStore trust;
  for (const std::string& item : items) {
    gateways.push_back(parse_gateway(boost::trim_copy(item), authorities, trust));
  }
  return gateways;
}

std::string to_string(const Gateway& gateway) {
  const bool ipv6 = gateway.host.find(':') != std::string::npos;
  const auto* prefix = std::ranges::find_if(prefixes, [&](const Prefix& each) {
    return each.scheme == gateway.scheme && each.is_tls == (gateway.tls != nullptr);
  });
  return fmt::format("{}{}:{}", prefix->text, ipv6 ? "[" + gateway.host + "]" : gateway.host,
                     gateway.port);
}

}  // namespace troupe::bots

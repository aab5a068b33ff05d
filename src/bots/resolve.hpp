#pragma once

#include <boost/asio/ip/address.hpp>
#include <cstdint>
#include <string>
#include <utility>

namespace troupe::bots {

inline bool is_ip_address(const std::string& host) {
  boost::system::error_code error;
  boost::asio::ip::make_address(host, error);
  return !error;
}

/// Calls `done(error, endpoints)` with the host's addresses. For an IP address it does so at once,
/// because Asio resolves names on one thread, and many connections would queue up there.
template <class Resolver, class Handler>
void resolve(Resolver& resolver, const std::string& host, std::uint16_t port, Handler done) {
  if (is_ip_address(host)) {
    done(boost::system::error_code{},
         Resolver::results_type::create({boost::asio::ip::make_address(host), port}, host, ""));
  } else {
    resolver.async_resolve(host, std::to_string(port), Resolver::numeric_service, std::move(done));
  }
}

}  // namespace troupe::bots

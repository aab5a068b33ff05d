#pragma once

#include <boost/asio/io_context.hpp>
#include <cstdint>
#include <functional>
#include <string>

namespace troupe::net {

/// Finds out, within about a second and without blocking, whether the port takes connections.
void probe(boost::asio::io_context& io, const std::string& host, std::uint16_t port,
           std::function<void(bool is_open)> done);

}  // namespace troupe::net

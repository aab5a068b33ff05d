#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "net/acceptor.hpp"

namespace troupe::net {

/// Opens a TCP connection without blocking. `done` is called once, with no socket if the attempt
/// fails or times out. If the host has answered that nothing listens on the port, `refused` is
/// called first.
void dial(
    asio::io_context& io, const std::string& host, std::uint16_t port, std::chrono::seconds timeout,
    std::function<void(std::optional<Socket>)> done, std::function<void()> refused = [] {});

}  // namespace troupe::net

#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "net/acceptor.hpp"

namespace troupe::net {

/// Connects without blocking. `done` is called once, with no socket if that fails or takes too
/// long.
void dial(asio::io_context& io, const std::string& host, std::uint16_t port,
          std::chrono::seconds patience, std::function<void(std::optional<Socket>)> done);

}  // namespace troupe::net

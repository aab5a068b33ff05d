#pragma once

#include "net/transport.hpp"

namespace troupe::net {

/// Takes the client's address from a load balancer's PROXY header, version 1 or 2. A connection
/// without one is closed.
std::shared_ptr<Transport> behind_proxy(std::shared_ptr<Transport> below);

}  // namespace troupe::net

#pragma once

#include <memory>

#include "net/acceptor.hpp"
#include "net/transport.hpp"

namespace troupe::net {

std::shared_ptr<Transport> make_tcp_transport(Socket socket);

}  // namespace troupe::net

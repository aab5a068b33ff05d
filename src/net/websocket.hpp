#pragma once

#include <string>
#include <vector>

#include "net/pages.hpp"
#include "net/transport.hpp"

namespace troupe::net {

struct WebSite {
  Pages pages;
  std::vector<std::string> origins;
};

/// Carries the stream in binary WebSocket messages. A request that is no upgrade gets one of the
/// site's pages, and the connection closes. The site must outlive the transport.
std::shared_ptr<Transport> over_websocket(std::shared_ptr<Transport> below, const WebSite& site);

}  // namespace troupe::net

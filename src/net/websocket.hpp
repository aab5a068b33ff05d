#pragma once

#include <string>
#include <vector>

#include "net/pages.hpp"
#include "net/transport.hpp"

namespace troupe::net {

/// What the WebSocket port serves, and to whom.
struct WebSite {
  Pages pages;
  std::vector<std::string> origins;  ///< Other sites whose pages may open a WebSocket.
};

/// Carries the stream in binary WebSocket messages. A plain HTTP request gets one of the site's
/// pages instead, and the connection then closes. The site must outlive the transport.
std::shared_ptr<Transport> over_websocket(std::shared_ptr<Transport> below, const WebSite& site);

}  // namespace troupe::net

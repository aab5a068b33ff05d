#pragma once

#include <memory>
#include <optional>
#include <string>

#include "net/websocket.hpp"

namespace troupe::net::websocket {

/// Reads the HTTP request that opens a connection, and makes the response: an upgrade to WebSocket,
/// one of the site's pages, or a refusal that names its cause.
class Handshake {
 public:
  /// The limit for the request line and the header fields together.
  static constexpr std::size_t max_head_bytes = 8 << 10;

  struct Response {
    std::string text;
    bool is_upgrade = false;  ///< After any other response, the connection closes.
  };

  explicit Handshake(const WebSite& site);
  ~Handshake();

  /// Consumes the request's head from `input`. Returns nothing until all of it has arrived.
  std::optional<Response> read(ByteSpan& input);

 private:
  struct Parser;

  const WebSite& site_;
  std::unique_ptr<Parser> parser_;
};

}  // namespace troupe::net::websocket

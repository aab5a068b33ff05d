#include "net/websocket_handshake.hpp"

#include <gtest/gtest.h>

namespace troupe::net::websocket {
namespace {

/// A valid upgrade of exactly this size, in many short fields.
std::string upgrade_of_size(std::size_t size) {
  std::string head =
      "GET / HTTP/1.1\r\nHost: a\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
      "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n";
  while (head.size() + 40 < size) head += "Via: a proxy\r\n";
  head += "Via: ";
  head.resize(size - 4, 'x');
  return head + "\r\n\r\n";
}

/// The answer's status, and what was left unread.
std::string status_and_rest(const std::string& sent, std::size_t at_a_time) {
  const WebSite site{Pages("")};
  Handshake handshake(site);
  for (std::size_t at = 0; at < sent.size(); at += at_a_time) {
    ByteSpan input = bytes_of(std::string_view(sent).substr(at, at_a_time));
    const std::size_t end = at + input.size();
    if (const auto response = handshake.read(input)) {
      return response->text.substr(9, 3) +
             (response->is_upgrade ? sent.substr(end - input.size()) : "");
    }
  }
  return "no answer";
}

TEST(WebSocketHandshake, HasTheSameLimitAndEndHoweverTheRequestIsCut) {
  constexpr std::size_t most = Handshake::max_head_bytes;
  for (const std::size_t step : {1, 2, 3, 5, 14, 100, 4096, 1 << 20}) {
    EXPECT_EQ(status_and_rest(upgrade_of_size(200) + " frames", step), "101 frames") << step;
    EXPECT_EQ(status_and_rest(upgrade_of_size(most) + " frames", step), "101 frames") << step;
    EXPECT_EQ(status_and_rest(upgrade_of_size(most + 1), step), "431") << step;
  }
}

}  // namespace
}  // namespace troupe::net::websocket

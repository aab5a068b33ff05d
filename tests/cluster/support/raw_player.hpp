#pragma once

#include <string>

#include "bots/messages.hpp"
#include "cluster/support/inbox.hpp"
#include "troupe/client.hpp"

namespace troupe::harness {

/// A TCP connection that sends exactly what it is told to. It never pings or resumes, and reads
/// only while the test waits on it, so it also serves as a client that does not write or does not
/// read.
class RawPlayer {
 public:
  explicit RawPlayer(const bots::Gateway& gateway);
  RawPlayer(const RawPlayer&) = delete;
  RawPlayer& operator=(const RawPlayer&) = delete;
  ~RawPlayer();

  /// Returns false if the server has closed the connection.
  bool send_bytes(ByteSpan bytes);
  bool send(const bots::MessageWriter& compose) { return send_bytes(bots::encode(compose)); }
  /// Sends a message under a new request number, and waits for the answer.
  Message::Reader ask(const bots::MessageWriter& compose);

  /// Waits for the welcome. With `plain`, it asks for messages that are not packed, and reads no
  /// others.
  wire::Welcome::Reader log_in(const std::string& guest, bool plain = false);
  /// Takes up the login of that welcome, which was in this room, with plain messages.
  void resume(wire::Welcome::Reader welcome, std::uint64_t room);
  Message::Reader join(const std::string& name);

  Inbox& inbox() { return inbox_; }
  bool is_closed();
  /// Every byte that it has read.
  std::string_view received() const { return text_of(received_); }

  /// Waits for the end of the connection. Gives the reason of its goodbye, or "" if it had none.
  std::string wait_until_closed(TimeSpan timeout = default_timeout);

 private:
  void fetch();

  int socket_;
  Bytes received_;
  net::MessageSplitter splitter_;
  Inbox inbox_{[this] { fetch(); }};
  std::uint32_t last_request_ = 0;
  bool plain_ = false;
  bool closed_ = false;
};

/// The bytes, after their length.
Bytes framed(ByteSpan message);

/// A guest's login, as request 1.
Bytes guest_login(const std::string& guest, bool plain = false);

}  // namespace troupe::harness

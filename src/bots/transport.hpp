#pragma once

#include <memory>
#include <string>

#include "troupe/client.hpp"
#include "troupe/core.hpp"

namespace troupe::bots {

/// One connection's stream of bytes. Destroying it closes the connection, and its receiver gets no
/// more calls. It may be destroyed from inside such a call.
class Transport {
 public:
  class Receiver {
   public:
    /// The connection is made, with any TLS and WebSocket handshakes.
    virtual void on_open() {}
    virtual void on_bytes(ByteSpan bytes) = 0;
    /// The connection could not be made, or has ended.
    virtual void on_closed(const std::string& cause) = 0;

   protected:
    ~Receiver() = default;
  };

  virtual ~Transport() = default;

  /// Never blocks. The bytes wait while the connection is being made.
  virtual void send(ByteSpan bytes) = 0;

  /// The other side's IP address, once the connection is made.
  virtual std::string remote_address() const = 0;

  /// After this, destroying the transport still lets the queued bytes be written, in the
  /// background.
  virtual void linger() {}
};

/// Starts to connect to a gateway, over TCP, TLS or WebSocket.
std::unique_ptr<Transport> dial(boost::asio::io_context& loop, const Gateway& gateway,
                                Transport::Receiver& receiver);

}  // namespace troupe::bots

#pragma once

#include <boost/asio/ip/address.hpp>
#include <chrono>
#include <cstddef>
#include <memory>
#include <string_view>
#include <utility>

#include "troupe/core.hpp"

namespace troupe::net {

/// A connection as a stream of bytes. Use it only on the thread of its socket's loop.
class Transport {
 public:
  /// Receives a transport's events.
  class Listener {
   public:
    /// Is called once, before any bytes.
    virtual void on_address(const boost::asio::ip::address& client) = 0;
    virtual void on_bytes(ByteSpan bytes) = 0;
    virtual void on_closed() = 0;

    /// True while this listener, or one above it, is in a handshake such as that of TLS.
    virtual bool is_handshaking() const { return false; }

   protected:
    ~Listener() = default;
  };

  virtual ~Transport() = default;

  /// Starts reading. The listener gets events until on_closed() or close(), and never from within
  /// send().
  virtual void start(Listener& listener) = 0;

  /// Never blocks. Bytes that the socket cannot take yet wait in the backlog. The caller must watch
  /// backlog() and keep it bounded.
  virtual void send(ByteSpan bytes) = 0;
  virtual std::size_t backlog() const = 0;

  /// Closes the connection. Bytes that were already sent get up to `timeout` to arrive.
  virtual void close(std::chrono::seconds timeout) = 0;

  /// Sets the reason for the next close(), as a name from troupe/reason.hpp. Only a protocol with
  /// close codes, such as WebSocket, uses it.
  virtual void set_close_reason(std::string_view /*reason*/) {}
};

/// A protocol on top of another transport, such as TLS on TCP. It is the listener of the transport
/// below, and a transport for the listener above. By default it passes everything through.
class ProtocolLayer : public Transport,
                      protected Transport::Listener,
                      public std::enable_shared_from_this<ProtocolLayer> {
 public:
  explicit ProtocolLayer(std::shared_ptr<Transport> below) : below_(std::move(below)) {}

  void start(Transport::Listener& listener) override {
    above_ = &listener;
    below_->start(*this);
  }

  void send(ByteSpan bytes) override { below_->send(bytes); }
  std::size_t backlog() const override { return below_->backlog(); }

  void close(std::chrono::seconds timeout) override {
    above_ = nullptr;
    below_->close(timeout);
  }

 protected:
  void on_address(const boost::asio::ip::address& client) override { above_->on_address(client); }

  void on_bytes(ByteSpan bytes) final {
    const auto alive = shared_from_this();
    receive(bytes);
  }

  void on_closed() final { report_closed(); }
  bool is_handshaking() const override { return above_ != nullptr && above_->is_handshaking(); }

  /// Handles bytes from below. The layer stays alive during this call, even if its listener
  /// releases it.
  virtual void receive(ByteSpan bytes) = 0;

  void pass_up(ByteSpan bytes) {
    if (above_ != nullptr && !bytes.empty()) above_->on_bytes(bytes);
  }

  /// Tells the listener above, once, that the connection is over. The listener then calls close().
  void report_closed() {
    const auto alive = shared_from_this();
    if (above_ != nullptr) std::exchange(above_, nullptr)->on_closed();
  }

  bool is_open() const { return above_ != nullptr; }
  Transport& below() { return *below_; }

 private:
  std::shared_ptr<Transport> below_;
  Transport::Listener* above_ = nullptr;
};

}  // namespace troupe::net

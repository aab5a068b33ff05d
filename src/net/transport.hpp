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
  class Listener {
   public:
    /// Comes once, before any bytes.
    virtual void on_address(const boost::asio::ip::address& client) = 0;
    virtual void on_bytes(ByteSpan bytes) = 0;
    virtual void on_closed() = 0;

    /// True while it, or a listener above it, has yet to finish a handshake such as that of TLS.
    virtual bool is_handshaking() const { return false; }

   protected:
    ~Listener() = default;
  };

  virtual ~Transport() = default;

  /// The listener is called until on_closed() or close(), and never from within send().
  virtual void start(Listener& listener) = 0;

  /// Never blocks. What the socket does not take waits in the backlog, which the caller bounds.
  virtual void send(ByteSpan bytes) = 0;
  virtual std::size_t backlog() const = 0;

  /// Gives what was sent at most so long to arrive, then closes.
  virtual void close(std::chrono::seconds patience) = 0;

  /// Says why the coming close() happens, by a name from core/reason.hpp. Only a protocol with
  /// close codes of its own has a use for that.
  virtual void set_close_reason(std::string_view /*reason*/) {}
};

/// A protocol on top of another transport. By default it passes everything through.
class Layer : public Transport,
              protected Transport::Listener,
              public std::enable_shared_from_this<Layer> {
 public:
  explicit Layer(std::shared_ptr<Transport> below) : below_(std::move(below)) {}

  void start(Transport::Listener& listener) override {
    above_ = &listener;
    below_->start(*this);
  }

  void send(ByteSpan bytes) override { below_->send(bytes); }
  std::size_t backlog() const override { return below_->backlog(); }

  void close(std::chrono::seconds patience) override {
    above_ = nullptr;
    below_->close(patience);
  }

 protected:
  void on_address(const boost::asio::ip::address& client) override { above_->on_address(client); }

  void on_bytes(ByteSpan bytes) final {
    const auto alive = shared_from_this();
    receive(bytes);
  }

  void on_closed() final { give_up(); }
  bool is_handshaking() const override { return above_ != nullptr && above_->is_handshaking(); }

  /// The layer outlives this call, even if its listener lets go of it meanwhile.
  virtual void receive(ByteSpan bytes) = 0;

  void pass_up(ByteSpan bytes) {
    if (above_ != nullptr && !bytes.empty()) above_->on_bytes(bytes);
  }

  void give_up() {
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

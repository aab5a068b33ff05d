#include "net/tcp_transport.hpp"

#include <array>
#include <boost/asio/steady_timer.hpp>

namespace troupe::net {

class TcpTransport final : public Transport, public std::enable_shared_from_this<TcpTransport> {
 public:
  TcpTransport(Socket socket, SendBatch& batch) : batch_(batch), socket_(std::move(socket)) {}

  void start(Listener& listener) override {
    listener_ = &listener;
    ErrorCode already_reset;
    listener.on_address(socket_.remote_endpoint(already_reset).address());
    read();
  }

  void send(ByteSpan bytes) override { batch_.add(*this, bytes); }

  void send_now(ByteSpan bytes) {
    const bool is_waiting = !backlog_.empty();
    if (!is_waiting) bytes = bytes.subspan(write(bytes));
    if (bytes.empty()) return;
    append(backlog_, bytes);
    if (!is_waiting) wait_until_writable();
  }

  std::size_t backlog() const override { return backlog_.size(); }

  // Closing with unread input would reset the connection and destroy the last message, so this
  // reads on until the client closes too.
  void close(std::chrono::seconds patience) override {
    batch_.flush();
    listener_ = nullptr;
    if (!socket_.is_open()) return;
    if (backlog_.empty()) stop_sending();
    linger_ = std::make_unique<asio::steady_timer>(socket_.get_executor(), patience);
    linger_->async_wait([self = shared_from_this()](ErrorCode) { self->finish(); });
  }

 private:
  void read() {
    socket_.async_read_some(asio::buffer(input_),
                            [self = shared_from_this()](ErrorCode error, std::size_t size) {
                              if (error) return self->finish();
                              if (self->listener_ != nullptr) {
                                self->listener_->on_bytes({self->input_.data(), size});
                              } else if (--self->reads_after_close_ == 0) {
                                return;
                              }
                              self->read();
                            });
  }

  /// Returns how much is done with. A broken socket takes everything; its read reports the break.
  std::size_t write(ByteSpan bytes) {
    ErrorCode error;
    const std::size_t sent = socket_.send(asio::buffer(bytes.data(), bytes.size()), 0, error);
    return error && error != asio::error::would_block ? bytes.size() : sent;
  }

  void wait_until_writable() {
    socket_.async_wait(Socket::wait_write, [self = shared_from_this()](ErrorCode) {
      Bytes& backlog = self->backlog_;
      backlog.erase(backlog.begin(), backlog.begin() + self->write(backlog));
      if (!backlog.empty()) return self->wait_until_writable();
      backlog.shrink_to_fit();
      if (self->listener_ == nullptr) self->stop_sending();
    });
  }

  void stop_sending() {
    ErrorCode ignored;
    std::ignore = socket_.shutdown(Socket::shutdown_send, ignored);
  }

  void finish() {
    ErrorCode ignored;
    std::ignore = socket_.close(ignored);
    if (linger_) linger_->cancel();
    if (listener_ != nullptr) std::exchange(listener_, nullptr)->on_closed();
  }

  SendBatch& batch_;
  Bytes backlog_;
  Listener* listener_ = nullptr;
  Socket socket_;
  std::unique_ptr<asio::steady_timer> linger_;
  int reads_after_close_ = 256;
  std::array<std::uint8_t, 512> input_{};
};

void SendBatch::add(TcpTransport& transport, ByteSpan bytes) {
  constexpr std::size_t most_bytes = 128 << 10;
  if (bytes_.size() > most_bytes) flush();
  if (writes_.empty() || writes_.back().transport != &transport) writes_.push_back({&transport});
  writes_.back().size += bytes.size();
  append(bytes_, bytes);
}

// A transport lives until it is closed, and closing it flushes.
void SendBatch::flush() {
  ByteSpan rest = bytes_;
  for (const auto [transport, size] : writes_) {
    transport->send_now(rest.first(size));
    rest = rest.subspan(size);
  }
  writes_.clear();
  bytes_.clear();
}

std::shared_ptr<Transport> make_tcp_transport(Socket socket, SendBatch& batch) {
  return std::make_shared<TcpTransport>(std::move(socket), batch);
}

}  // namespace troupe::net

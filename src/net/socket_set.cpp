#include "net/socket_set.hpp"

#include <netinet/tcp.h>
#include <sys/epoll.h>

#include <array>
#include <boost/asio/steady_timer.hpp>

#include "core/invariant.hpp"

namespace troupe::net {

/// One socket. Once it is started, the set keeps it alive until the socket is closed.
class SocketSet::Connection final : public Transport,
                                    public std::enable_shared_from_this<Connection> {
 public:
  Connection(SocketSet& set, int descriptor, const asio::ip::address& address)
      : set_(set), descriptor_(descriptor), address_(address) {}

  ~Connection() override {
    if (descriptor_ >= 0) ::close(descriptor_);
  }

  void start(Listener& listener) override {
    auto& connections = set_.by_descriptor_;
    connections.resize(std::max<std::size_t>(connections.size(), descriptor_ + 1));
    connections[descriptor_] = shared_from_this();
    ++set_.connection_count_;
    is_handshaking_ = set_.handshakes_.has_value();
    if (is_handshaking_) ++set_.handshake_count_;
    listener_ = &listener;
    // If this fails because the kernel is out of memory, the listener's timeout for a first message
    // closes the connection.
    watch(EPOLL_CTL_ADD);
    listener.on_address(address_);
  }

  void send(ByteSpan bytes) override { set_.queue_write(*this, bytes); }
  std::size_t backlog() const override { return backlog_.size(); }

  // Closing a socket with unread input would reset the connection, and the peer could lose our last
  // message. So this goes on reading until the peer closes too, or the timeout has passed.
  void close(std::chrono::seconds timeout) override {
    set_.flush();
    listener_ = nullptr;
    if (descriptor_ < 0) return;
    if (backlog_.empty()) shutdown(descriptor_, SHUT_WR);
    linger_ =
        std::make_unique<asio::steady_timer>(set_.established_.descriptor.get_executor(), timeout);
    linger_->async_wait([self = shared_from_this()](ErrorCode) { self->close_socket(); });
  }

  void send_now(ByteSpan bytes) {
    const bool is_waiting = !backlog_.empty();
    if (!is_waiting) bytes = bytes.subspan(write(bytes));
    if (bytes.empty()) return;
    append(backlog_, bytes);
    if (!is_waiting) watch(EPOLL_CTL_MOD);
  }

  void on_ready(std::uint32_t events) {
    if ((events & EPOLLOUT) != 0) send_backlog();
    if (events != EPOLLOUT) read((events & (EPOLLRDHUP | EPOLLHUP | EPOLLERR)) != 0);
  }

 private:
  /// Registers the socket with epoll. Events are edge-triggered, so each is reported once. Calling
  /// this again reports the socket again if it is still ready.
  void watch(int operation) const {
    epoll_event event{EPOLLET | EPOLLIN | EPOLLRDHUP, {.fd = descriptor_}};
    if (!backlog_.empty()) event.events |= EPOLLOUT;
    Epoll& epoll = is_handshaking_ ? *set_.handshakes_ : set_.established_;
    epoll_ctl(epoll.descriptor.native_handle(), operation, descriptor_, &event);
  }

  void end_handshake() {
    watch(EPOLL_CTL_DEL);
    is_handshaking_ = false;
    --set_.handshake_count_;
    watch(EPOLL_CTL_ADD);
  }

  void read(bool has_hung_up) {
    if (listener_ == nullptr) {
      if (reads_left_after_close_ == 0) return;
      --reads_left_after_close_;
    }
    const ssize_t size = recv(descriptor_, set_.input_.get(), set_.sizes_.read, MSG_DONTWAIT);
    if (size < 0 && errno == EAGAIN) return;
    if (size <= 0) return close_socket();
    if (listener_ != nullptr) listener_->on_bytes(ByteSpan(set_.input_.get(), size));
    if (is_handshaking_ && listener_ != nullptr && !listener_->is_handshaking()) end_handshake();
    if (std::cmp_equal(size, set_.sizes_.read)) return watch(EPOLL_CTL_MOD);
    if (has_hung_up) close_socket();
  }

  /// Returns how many bytes need not be sent again. On a broken socket that is all of them, and the
  /// next read reports the break.
  std::size_t write(ByteSpan bytes) const {
    const ssize_t sent =
        ::send(descriptor_, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent >= 0) return sent;
    return errno == EAGAIN ? 0 : bytes.size();
  }

  void send_backlog() {
    backlog_.erase(backlog_.begin(), backlog_.begin() + write(backlog_));
    if (!backlog_.empty()) return;
    backlog_.shrink_to_fit();
    watch(EPOLL_CTL_MOD);
    if (listener_ == nullptr) shutdown(descriptor_, SHUT_WR);
  }

  void close_socket() {
    if (descriptor_ < 0) return;
    // The listener's last reply may still be queued.
    set_.flush();
    const auto alive = std::move(set_.by_descriptor_[descriptor_]);
    --set_.connection_count_;
    if (is_handshaking_) --set_.handshake_count_;
    ::close(std::exchange(descriptor_, -1));
    if (linger_) linger_->cancel();
    if (listener_ != nullptr) std::exchange(listener_, nullptr)->on_closed();
  }

  SocketSet& set_;
  Bytes backlog_;
  Listener* listener_ = nullptr;
  int descriptor_;
  std::int16_t reads_left_after_close_ = 256;
  bool is_handshaking_ = false;
  asio::ip::address address_;
  std::unique_ptr<asio::steady_timer> linger_;
};

SocketSet::Epoll::Epoll(asio::io_context& io) : descriptor(io, epoll_create1(EPOLL_CLOEXEC)) {}

void SocketSet::Epoll::wake_when_ready() {
  if (std::exchange(will_wake, true)) return;
  descriptor.async_wait(asio::posix::stream_descriptor::wait_read,
                        [this](ErrorCode) { will_wake = false; });
}

SocketSet::SocketSet(asio::io_context& io, BufferSizes sizes, HandshakePolling handshakes)
    : established_(io),
      sizes_(sizes),
      input_(std::make_unique_for_overwrite<std::uint8_t[]>(sizes.read)) {
  if (handshakes == HandshakePolling::separate) handshakes_.emplace(io);
}

std::shared_ptr<Transport> SocketSet::adopt(Socket socket) {
  ErrorCode already_reset;
  const auto address = remote_address(socket);
  std::ignore = socket.set_option(asio::ip::tcp::no_delay(true), already_reset);
  setsockopt(socket.native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &sizes_.unsent_in_kernel,
             sizeof sizes_.unsent_in_kernel);
  return std::make_shared<Connection>(*this, socket.release(), address);
}

std::size_t SocketSet::poll() {
  std::size_t served = 0;
  std::array<epoll_event, 512> events;
  // A socket with more to read is ready again at once. To be sure to return, this takes no more
  // events than there are sockets.
  for (std::size_t left = connection_count_; left > 0; left -= std::min(left, events.size())) {
    const int wanted = static_cast<int>(std::min(left, events.size()));
    const int count = epoll_wait(established_.descriptor.native_handle(), events.data(), wanted, 0);
    for (int i = 0; i < count; ++i) {
      if (const auto& connection = by_descriptor_[events[i].data.fd])
        connection->on_ready(events[i].events);
    }
    served += std::max(count, 0);
    if (count < wanted) break;
  }
  return served;
}

bool SocketSet::poll_handshakes(std::chrono::steady_clock::time_point deadline) {
  check_invariant(handshakes_.has_value(), "the set polls handshakes separately");
  // One at a time, because a single step of a TLS handshake can take a millisecond.
  do {
    epoll_event event{};
    if (epoll_wait(handshakes_->descriptor.native_handle(), &event, 1, 0) != 1) return true;
    if (const auto& connection = by_descriptor_[event.data.fd]) connection->on_ready(event.events);
  } while (std::chrono::steady_clock::now() < deadline);
  return false;
}

void SocketSet::wake_when_ready() {
  established_.wake_when_ready();
  if (handshakes_) handshakes_->wake_when_ready();
}

void SocketSet::queue_write(Connection& connection, ByteSpan bytes) {
  constexpr std::size_t max_queued_bytes = 48 << 10;
  if (output_.size() > max_queued_bytes) flush();
  if (writes_.empty() || writes_.back().connection != &connection) writes_.push_back({&connection});
  writes_.back().size += bytes.size();
  append(output_, bytes);
}

// The pointers in `writes_` are valid, because a connection flushes before it closes its socket.
void SocketSet::flush() {
  ByteSpan rest = output_;
  for (const auto [connection, size] : writes_) {
    connection->send_now(rest.first(size));
    rest = rest.subspan(size);
  }
  writes_.clear();
  output_.clear();
}

}  // namespace troupe::net

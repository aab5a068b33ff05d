#include "bots/udp_transport.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/udp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>

#include "bots/messages.hpp"
#include "bots/resolve.hpp"
#include "net/udp/stream.hpp"

namespace troupe::bots {

/// The socket and the stream. Its handlers keep it alive until its last operation ends.
class UdpTransport::Channel : public std::enable_shared_from_this<Channel> {
 public:
  Channel(boost::asio::io_context& loop, const UdpOffer& offer, TimeSpan delay)
      : resolver_(loop),
        socket_(loop),
        timer_(loop),
        cipher_(offer.connection, offer.client_key, offer.node_key),
        hello_at_(Clock::now() + delay),
        quick_hellos_until_(hello_at_ + time_for_quick_hellos) {}

  void open(const std::string& host, std::uint16_t port) {
    resolve(resolver_, host, port, [self = shared_from_this()](Error error, const auto& found) {
      if (!error && !self->is_closed_) self->begin(*found.begin());
    });
  }

  void start(Receiver& receiver) {
    receiver_ = &receiver;
    hello_at_ = Time::max();
    post(socket_.get_executor(), [self = shared_from_this()] { self->deliver(); });
  }

  void send(ByteSpan bytes) {
    stream_.write(bytes);
    flush();
  }

  void close() {
    if (receiver_ != nullptr) transmit(net::udp::Close{});
    is_closed_ = true;
    receiver_ = nullptr;
    timer_.cancel();
    close_socket();
  }

  const boost::asio::ip::udp::endpoint& node() const { return node_; }

 private:
  using Udp = boost::asio::ip::udp;
  using Error = boost::system::error_code;

  static constexpr std::chrono::seconds time_for_quick_hellos{3};
  static constexpr std::chrono::milliseconds quick_hello_period{200};
  static constexpr std::chrono::milliseconds slow_hello_period{10'000};

  void begin(const Udp::endpoint& node) {
    node_ = node;
    flush();
  }

  void close_socket() {
    Error ignored;
    std::ignore = socket_.close(ignored);
  }

  bool open_socket() {
    Error error;
    if (socket_.connect(node_, error) || socket_.non_blocking(true, error)) {
      close_socket();
      return false;
    }
    read();
    return true;
  }

  void read() {
    auto on_read = [self = shared_from_this()](Error error, std::size_t size) {
      if (error == boost::asio::error::operation_aborted || !self->socket_.is_open()) return;
      error ? self->on_error(error) : self->on_datagram(std::span(self->incoming_).first(size));
      if (self->socket_.is_open()) self->read();
      self->deliver();
      self->flush();
    };
    socket_.async_receive(boost::asio::buffer(incoming_), std::move(on_read));
  }

  void on_datagram(std::span<std::uint8_t> datagram) {
    const auto opened = cipher_.open(datagram);
    if (!opened) return;
    if (const auto* data = std::get_if<net::udp::Data>(&opened->body)) {
      if (unread_.size() < max_message_size)
        stream_.receive(*data, opened->arrival, Clock::now(), unread_);
    } else if (const auto* challenge = std::get_if<net::udp::Challenge>(&opened->body)) {
      token_ = challenge->token;
    } else if (std::holds_alternative<net::udp::Close>(opened->body)) {
      close_reason_ = "the node closed the connection";
    }
  }

  void on_error(Error error) {
    if (error == boost::asio::error::connection_refused && receiver_ != nullptr)
      close_reason_ = "the node's UDP port is closed";
  }

  void deliver() {
    if (receiver_ == nullptr) return;
    if (!unread_.empty()) receiver_->on_bytes(unread_);
    unread_.clear();
    if (close_reason_ != nullptr && receiver_ != nullptr)
      std::exchange(receiver_, nullptr)->on_closed(close_reason_);
  }

  void flush() {
    if (is_closed_) return;
    const Time now = Clock::now();
    if (token_) transmit(net::udp::Response{*std::exchange(token_, std::nullopt)});
    if (now >= hello_at_) {
      hello_at_ = now + (now < quick_hellos_until_ ? quick_hello_period : slow_hello_period);
      transmit(net::udp::Hello{});
    }
    while (const auto data = stream_.next(now)) transmit(*data);
    const bool has_ended = close_reason_ != nullptr && receiver_ != nullptr;
    wake_by(has_ended ? now : std::min(hello_at_, stream_.deadline()));
  }

  void transmit(const net::udp::Body& body) {
    std::array<std::uint8_t, net::udp::max_datagram_bytes> datagram;
    const std::size_t size = cipher_.seal(body, datagram);
    if (size == 0 || (!socket_.is_open() && !open_socket())) return;
    Error error;
    socket_.send(boost::asio::buffer(datagram.data(), size), 0, error);
    on_error(error);
    // This host's address may have changed. The next datagram then leaves from the new one.
    namespace errors = boost::asio::error;
    if (error && error != errors::would_block && error != errors::connection_refused)
      close_socket();
  }

  // Most deadlines are postponed before they come, so a timer that would fire early is not reset.
  void wake_by(Time time) {
    if (time >= wake_at_) return;
    wake_at_ = time;
    timer_.expires_at(time);
    timer_.async_wait([self = shared_from_this()](Error cancelled) {
      if (cancelled) return;
      self->wake_at_ = Time::max();
      self->deliver();
      self->flush();
    });
  }

  Udp::resolver resolver_;
  Udp::socket socket_;
  Udp::endpoint node_;
  boost::asio::steady_timer timer_;
  net::udp::Cipher cipher_;
  net::udp::Stream stream_;
  Receiver* receiver_ = nullptr;
  Time hello_at_;
  Time quick_hellos_until_;
  Time wake_at_ = Time::max();
  /// The token of a challenge that is not answered yet.
  std::optional<net::udp::ChallengeToken> token_;
  const char* close_reason_ = nullptr;
  bool is_closed_ = false;
  Bytes unread_;
  std::array<std::uint8_t, net::udp::max_datagram_bytes> incoming_;
};

UdpTransport::UdpTransport(boost::asio::io_context& loop, const UdpOffer& offer, TimeSpan delay)
    : channel_(std::make_shared<Channel>(loop, offer, delay)) {
  channel_->open(offer.host, offer.port);
}

// NOLINTNEXTLINE(bugprone-exception-escape): closing throws only if memory has run out.
UdpTransport::~UdpTransport() {
  channel_->close();
}

void UdpTransport::start(Receiver& receiver) {
  channel_->start(receiver);
}

void UdpTransport::send(ByteSpan bytes) {
  channel_->send(bytes);
}

std::string UdpTransport::remote_address() const {
  return channel_->node().address().to_string();
}

}  // namespace troupe::bots

#include "bots/transport.hpp"

#include <array>
#include <boost/asio/connect.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl/error.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/websocket/ssl.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <functional>
#include <utility>

#include "bots/resolve.hpp"

namespace troupe::bots {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;
using Socket = asio::basic_stream_socket<tcp, asio::io_context::executor_type>;
using TlsSocket = asio::ssl::stream<Socket>;
template <class Inner>
using WebSocket = boost::beast::websocket::stream<Inner, false>;
using HandshakeHandler = std::function<void(error_code)>;

// OpenSSL says "wrong version number" when the answer to its first message is not TLS at all.
std::string cause_of(error_code error) {
  const bool is_not_tls =
      error.category() == asio::error::get_ssl_category() &&
      ERR_GET_REASON(static_cast<unsigned long>(error.value())) == SSL_R_WRONG_VERSION_NUMBER;
  if (!is_not_tls) return error.message();
  return "the gateway does not speak TLS, which udp://, tls:// and wss:// need; start it with "
         "--tls-cert";
}

// These overloads hide the differences between the kinds of stream.

void handshake(Socket& /*stream*/, const std::string& /*host*/, const HandshakeHandler& done) {
  done(error_code{});
}

void handshake(TlsSocket& stream, const std::string& host, const HandshakeHandler& done) {
  if (!is_ip_address(host)) SSL_set_tlsext_host_name(stream.native_handle(), host.c_str());
  if (SSL_set1_host(stream.native_handle(), host.c_str()) != 1)
    return done(asio::error::invalid_argument);
  stream.async_handshake(TlsSocket::client, done);
}

template <class Inner>
void handshake(WebSocket<Inner>& stream, const std::string& host, const HandshakeHandler& done) {
  stream.binary(true);
  handshake(stream.next_layer(), host, [&stream, host, done](error_code error) {
    error ? done(error) : stream.async_handshake(host, "/", done);
  });
}

void write_all(auto& stream, const Bytes& bytes, auto done) {
  asio::async_write(stream, asio::buffer(bytes), std::move(done));
}

template <class Inner>
void write_all(WebSocket<Inner>& stream, const Bytes& bytes, auto done) {
  stream.async_write(asio::buffer(bytes), std::move(done));
}

/// A connection over any kind of stream. Its handlers keep it alive until its last operation ends.
template <class Stream>
class Connection : public std::enable_shared_from_this<Connection<Stream>> {
 public:
  Connection(asio::io_context& loop, Transport::Receiver& receiver, auto&... trust)
      : resolver_(loop), stream_(loop.get_executor(), trust...), receiver_(&receiver) {}

  void open(const Gateway& gateway) {
    host_ = gateway.host;
    resolve(resolver_, host_, gateway.port,
            then([this](const auto& endpoints) { connect(endpoints); }));
  }

  void send(ByteSpan bytes) {
    append(waiting_, bytes);
    write();
  }

  std::string remote_address() {
    error_code already_reset;
    return socket().remote_endpoint(already_reset).address().to_string();
  }

  void linger() { lingers_ = true; }

  void close() {
    receiver_ = nullptr;
    if (!lingers_ || writable_) boost::beast::close_socket(socket());
  }

 private:
  Socket& socket() { return boost::beast::get_lowest_layer(stream_); }

  /// Returns a handler that runs `step` if the operation succeeded and the connection is still in
  /// use.
  auto then(auto step) {
    return [self = this->shared_from_this(), step](error_code error, const auto&... results) {
      if (self->receiver_ == nullptr) return;
      if (!error) return step(results...);
      std::exchange(self->receiver_, nullptr)->on_closed(cause_of(error));
    };
  }

  void connect(const tcp::resolver::results_type& endpoints) {
    std::function<void(error_code, const tcp::endpoint&)> connected = then([this](const auto&) {
      socket().set_option(tcp::no_delay(true));
      handshake(stream_, host_, then([this] { begin(); }));
    });
    asio::async_connect(socket(), endpoints, std::move(connected));
  }

  void begin() {
    writable_ = true;
    write();
    read();
    receiver_->on_open();
  }

  void read() {
    stream_.async_read_some(asio::buffer(received_), then([this](std::size_t size) {
                              receiver_->on_bytes({received_.data(), size});
                              if (receiver_ != nullptr) read();
                            }));
  }

  // After a failed write, reading continues. It gets any `goodbye`, and then the same failure.
  void write() {
    if (!writable_ || waiting_.empty()) return;
    writable_ = false;
    writing_.clear();
    writing_.swap(waiting_);
    write_all(stream_, writing_, [self = this->shared_from_this()](error_code error, std::size_t) {
      self->writable_ = !error;
      self->write();
      if (self->receiver_ == nullptr) self->close();
    });
  }

  tcp::resolver resolver_;
  Stream stream_;
  Transport::Receiver* receiver_;
  std::string host_;
  bool writable_ = false;
  bool lingers_ = false;
  Bytes waiting_;
  Bytes writing_;
  std::array<std::uint8_t, 4096> received_;
};

template <class Stream>
class StreamTransport final : public Transport {
 public:
  StreamTransport(asio::io_context& loop, const Gateway& gateway, Receiver& receiver,
                  auto&... trust)
      : connection_(std::make_shared<Connection<Stream>>(loop, receiver, trust...)) {
    connection_->open(gateway);
  }
  ~StreamTransport() override { connection_->close(); }

  void send(ByteSpan bytes) override { connection_->send(bytes); }
  std::string remote_address() const override { return connection_->remote_address(); }
  void linger() override { connection_->linger(); }

 private:
  std::shared_ptr<Connection<Stream>> connection_;
};

template <class Inner>
std::unique_ptr<Transport> dial_over(asio::io_context& loop, const Gateway& gateway,
                                     Transport::Receiver& receiver, auto&... trust) {
  if (gateway.scheme == Scheme::websocket) {
    return std::make_unique<StreamTransport<WebSocket<Inner>>>(loop, gateway, receiver, trust...);
  }
  return std::make_unique<StreamTransport<Inner>>(loop, gateway, receiver, trust...);
}

}  // namespace

std::unique_ptr<Transport> dial(asio::io_context& loop, const Gateway& gateway,
                                Transport::Receiver& receiver) {
  return gateway.tls ? dial_over<TlsSocket>(loop, gateway, receiver, *gateway.tls)
                     : dial_over<Socket>(loop, gateway, receiver);
}

}  // namespace troupe::bots

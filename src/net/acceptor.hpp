#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <functional>
#include <optional>
#include <string>

#include "net/descriptors.hpp"

namespace troupe::net {

namespace asio = boost::asio;
using ErrorCode = boost::system::error_code;
using Socket = asio::basic_stream_socket<asio::ip::tcp, asio::io_context::executor_type>;

/// A listening TCP port. When the process has no file descriptor to spare for a new connection, the
/// connection waits for a moment and is then closed, so that its peer tries another node.
class Acceptor {
 public:
  /// Binds the port. The host `::` stands for every IPv4 and IPv6 address, and also works on a
  /// machine without IPv6. Throws an error that names the kind of peer, the address and the cause.
  Acceptor(asio::io_context& io, const std::string& host, std::uint16_t port, PeerKind peer_kind);

  asio::ip::tcp::endpoint endpoint() const { return acceptor_.local_endpoint(); }

  /// Receives each new connection, and returns how long to pause before accepting the next one.
  using AcceptHandler = std::function<std::chrono::milliseconds(Socket)>;
  void start(AcceptHandler on_accepted);

 private:
  using Clock = std::chrono::steady_clock;

  void listen(asio::ip::tcp::endpoint endpoint);
  void wait_for_connections();
  void accept();
  void accept_after(Clock::duration pause);
  void warn(const std::string& cause);

  asio::io_context& io_;
  asio::ip::tcp::acceptor acceptor_;
  asio::steady_timer pause_;
  PeerKind peer_kind_;
  AcceptHandler on_accepted_;
  std::optional<Clock::time_point> out_of_descriptors_since_;
  Clock::time_point next_warning_;
};

/// The peer's address. An IPv4 peer gets its IPv4 address even on an IPv6 socket, and a peer that
/// has already disconnected gets 0.0.0.0.
template <class AnySocket>
asio::ip::address remote_address(const AnySocket& socket) {
  ErrorCode already_reset;
  asio::ip::address address = socket.remote_endpoint(already_reset).address();
  if (!address.is_v6() || !address.to_v6().is_v4_mapped()) return address;
  return asio::ip::make_address_v4(asio::ip::v4_mapped, address.to_v6());
}

/// Whether the peer has closed its side of the connection. Its last bytes may still be unread.
bool has_hung_up(Socket& socket);

}  // namespace troupe::net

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

/// A listening port. When no descriptor is left for its callers, it lets them wait for a moment,
/// and then closes their connections, so that they try another node.
class Acceptor {
 public:
  /// Binds at once. The host `::` stands for every address, IPv4 too, even on a machine without
  /// IPv6. The error that it throws names the callers, the address and the cause.
  Acceptor(asio::io_context& io, const std::string& host, std::uint16_t port, PeerKind callers);

  asio::ip::tcp::endpoint endpoint() const { return acceptor_.local_endpoint(); }

  /// `accepted` returns how long to leave the next connection waiting in the kernel.
  using Accepted = std::function<std::chrono::milliseconds(Socket)>;
  void start(Accepted accepted);

 private:
  using Clock = std::chrono::steady_clock;

  void listen(asio::ip::tcp::endpoint endpoint);
  void wait_for_callers();
  void accept();
  void accept_after(Clock::duration pause);
  void warn(const std::string& cause);

  asio::io_context& io_;
  asio::ip::tcp::acceptor acceptor_;
  asio::steady_timer pause_;
  PeerKind callers_;
  Accepted accepted_;
  std::optional<Clock::time_point> short_since_;  ///< Since when callers wait for a descriptor.
  Clock::time_point next_warning_;
};

/// An IPv4 peer has its IPv4 address even on an IPv6 socket. One that has left has 0.0.0.0.
template <class AnySocket>
asio::ip::address remote_address(const AnySocket& socket) {
  ErrorCode already_reset;
  asio::ip::address address = socket.remote_endpoint(already_reset).address();
  if (!address.is_v6() || !address.to_v6().is_v4_mapped()) return address;
  return asio::ip::make_address_v4(asio::ip::v4_mapped, address.to_v6());
}

/// Whether the peer has closed its side, though its last bytes may be unread.
bool has_hung_up(Socket& socket);

}  // namespace troupe::net

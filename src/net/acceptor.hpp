#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <functional>
#include <string>

namespace troupe::net {

namespace asio = boost::asio;
using ErrorCode = boost::system::error_code;
using Socket = asio::basic_stream_socket<asio::ip::tcp, asio::io_context::executor_type>;

/// A listening port.
class Acceptor {
 public:
  /// Binds at once. The error that it throws names `purpose`, the address and the cause.
  Acceptor(asio::io_context& io, const std::string& host, std::uint16_t port,
           const std::string& purpose);

  /// `accepted` returns how long to leave the next connection waiting in the kernel.
  using Accepted = std::function<std::chrono::milliseconds(Socket)>;
  void start(Accepted accepted);

 private:
  void accept();
  void accept_after(std::chrono::milliseconds pause);

  asio::io_context& io_;
  asio::ip::tcp::acceptor acceptor_;
  asio::steady_timer pause_;
  Accepted accepted_;
  bool is_failing_ = false;
};

}  // namespace troupe::net

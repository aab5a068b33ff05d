#include "net/acceptor.hpp"

#include <netinet/tcp.h>
#include <spdlog/spdlog.h>

namespace troupe::net {
namespace {

// Left alone, the kernel would queue megabytes of stale frames for a client that does not read.
constexpr int unsent_bytes_in_kernel = 32 * 1024;

}  // namespace

Acceptor::Acceptor(asio::io_context& io, const std::string& host, std::uint16_t port,
                   const std::string& purpose)
    : acceptor_(io), pause_(io) {
  using asio::ip::tcp;
  try {
    const tcp::endpoint endpoint = *tcp::resolver(io).resolve(host, std::to_string(port)).begin();
    acceptor_.open(endpoint.protocol());
    acceptor_.set_option(tcp::acceptor::reuse_address(true));
    // Accepted sockets inherit these two.
    acceptor_.set_option(tcp::no_delay(true));
    setsockopt(acceptor_.native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &unsent_bytes_in_kernel,
               sizeof unsent_bytes_in_kernel);
    acceptor_.bind(endpoint);
    acceptor_.listen();
  } catch (const boost::system::system_error& error) {
    throw std::runtime_error(fmt::format("cannot listen for {} on {}:{}: {}", purpose, host, port,
                                         error.code().message()));
  }
}

void Acceptor::start(std::function<asio::io_context&()> choose_loop,
                     std::function<void(Socket)> accepted) {
  choose_loop_ = std::move(choose_loop);
  accepted_ = std::move(accepted);
  accept();
}

void Acceptor::accept() {
  acceptor_.async_accept(choose_loop_(), [this](ErrorCode error, Socket socket) {
    if (error == asio::error::operation_aborted) return;
    const bool was_failing = std::exchange(is_failing_, error.failed());
    if (!error) {
      socket.non_blocking(true);
      accepted_(std::move(socket));
      return accept();
    }
    // Out of descriptors, accept fails at once, and trying again at once would spin.
    if (!was_failing) spdlog::warn("cannot accept a connection: {}", error.message());
    pause_.expires_after(std::chrono::milliseconds(100));
    pause_.async_wait([this](ErrorCode cancelled) {
      if (!cancelled) accept();
    });
  });
}

}  // namespace troupe::net

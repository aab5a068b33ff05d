#include "net/acceptor.hpp"

#include <spdlog/spdlog.h>

namespace troupe::net {

Acceptor::Acceptor(asio::io_context& io, const std::string& host, std::uint16_t port,
                   const std::string& purpose)
    : io_(io), acceptor_(io), pause_(io) {
  using asio::ip::tcp;
  try {
    const tcp::endpoint endpoint = *tcp::resolver(io).resolve(host, std::to_string(port)).begin();
    acceptor_.open(endpoint.protocol());
    acceptor_.set_option(tcp::acceptor::reuse_address(true));
    acceptor_.bind(endpoint);
    acceptor_.listen();
  } catch (const boost::system::system_error& error) {
    throw std::runtime_error(fmt::format("cannot listen for {} on {}:{}: {}", purpose, host, port,
                                         error.code().message()));
  }
}

void Acceptor::start(Accepted accepted) {
  accepted_ = std::move(accepted);
  accept();
}

void Acceptor::accept() {
  acceptor_.async_accept(io_, [this](ErrorCode error, Socket socket) {
    if (error == asio::error::operation_aborted) return;
    const bool was_failing = std::exchange(is_failing_, error.failed());
    if (!error) return accept_after(accepted_(std::move(socket)));
    // Out of descriptors, accept fails at once, and trying again at once would spin.
    if (!was_failing) spdlog::warn("cannot accept a connection: {}", error.message());
    accept_after(std::chrono::milliseconds(100));
  });
}

void Acceptor::accept_after(std::chrono::milliseconds pause) {
  if (pause.count() == 0) return accept();
  pause_.expires_after(pause);
  pause_.async_wait([this](ErrorCode cancelled) {
    if (!cancelled) accept();
  });
}

}  // namespace troupe::net

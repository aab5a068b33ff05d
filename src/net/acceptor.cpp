#include "net/acceptor.hpp"

#include <poll.h>
#include <spdlog/spdlog.h>

#include <boost/asio/ip/v6_only.hpp>

namespace troupe::net {
namespace {

using namespace std::chrono_literals;
using asio::ip::tcp;

// After this many connections, the thread gets a moment for its other work.
constexpr int max_accepts_in_a_row = 64;
constexpr auto max_wait_for_descriptor = 500ms;

const char* name_of(PeerKind peer_kind) {
  if (peer_kind == PeerKind::tcp_client) return "clients";
  if (peer_kind == PeerKind::web_client) return "browsers";
  return peer_kind == PeerKind::node ? "other nodes" : "operators";
}

}  // namespace

Acceptor::Acceptor(asio::io_context& io, const std::string& host, std::uint16_t port,
                   PeerKind peer_kind)
    : io_(io), acceptor_(io), pause_(io), peer_kind_(peer_kind) {
  try {
    listen(host == "::" ? tcp::endpoint(tcp::v6(), port)
                        : *tcp::resolver(io).resolve(host, std::to_string(port)).begin());
  } catch (const boost::system::system_error& error) {
    throw std::runtime_error(fmt::format("cannot listen for {} on {}:{}: {}", name_of(peer_kind),
                                         host, port, error.code().message()));
  }
}

void Acceptor::listen(tcp::endpoint endpoint) {
  if (endpoint.address() == asio::ip::address_v6::any()) {
    ErrorCode no_ipv6;
    std::ignore = acceptor_.open(tcp::v6(), no_ipv6);
    no_ipv6 ? endpoint.address(asio::ip::address_v4::any())
            : acceptor_.set_option(asio::ip::v6_only(false));
  }
  if (!acceptor_.is_open()) acceptor_.open(endpoint.protocol());
  acceptor_.set_option(tcp::acceptor::reuse_address(true));
  acceptor_.set_option(tcp::acceptor::enable_connection_aborted(true));
  acceptor_.non_blocking(true);
  acceptor_.bind(endpoint);
  // The kernel lowers this to net.core.somaxconn.
  acceptor_.listen(std::numeric_limits<std::uint16_t>::max());
}

void Acceptor::start(AcceptHandler on_accepted) {
  on_accepted_ = std::move(on_accepted);
  wait_for_connections();
}

void Acceptor::wait_for_connections() {
  out_of_descriptors_since_.reset();
  acceptor_.async_wait(tcp::acceptor::wait_read, [this](ErrorCode error) {
    if (error != asio::error::operation_aborted) accept();
  });
}

void Acceptor::accept() {
  for (int count = 0; count < max_accepts_in_a_row; ++count) {
    if (has_descriptor_for(peer_kind_, acceptor_.native_handle())) {
      out_of_descriptors_since_.reset();
    } else {
      if (!out_of_descriptors_since_) out_of_descriptors_since_ = Clock::now();
      if (Clock::now() - *out_of_descriptors_since_ < max_wait_for_descriptor)
        return accept_after(10ms);
    }
    ErrorCode error;
    Socket socket = acceptor_.accept(io_, error);
    if (error == asio::error::would_block) return wait_for_connections();
    if (error == asio::error::connection_aborted) continue;
    if (error) {
      // The connection stays in the kernel's queue, so trying again at once would spin.
      warn(error.message());
      return accept_after(100ms);
    }
    if (out_of_descriptors_since_) {
      warn("the node is nearly out of file descriptors");
    } else if (const auto pause = on_accepted_(std::move(socket)); pause > 0ms) {
      return accept_after(pause);
    }
  }
  accept_after(200us);
}

void Acceptor::accept_after(Clock::duration pause) {
  pause_.expires_after(pause);
  pause_.async_wait([this](ErrorCode cancelled) {
    if (!cancelled) accept();
  });
}

void Acceptor::warn(const std::string& cause) {
  if (Clock::now() < next_warning_) return;
  next_warning_ = Clock::now() + 10s;
  spdlog::warn("cannot accept a connection from {}: {}", name_of(peer_kind_), cause);
}

bool has_hung_up(Socket& socket) {
  pollfd state{socket.native_handle(), POLLRDHUP};
  return ::poll(&state, 1, 0) == 1;
}

}  // namespace troupe::net

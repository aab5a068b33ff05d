#include "net/probe.hpp"

#include <boost/asio/connect.hpp>
#include <memory>

#include "net/acceptor.hpp"

namespace troupe::net {

void probe(asio::io_context& io, const std::string& host, std::uint16_t port,
           std::function<void(bool is_open)> done) {
  using asio::ip::tcp;
  struct Attempt {
    tcp::resolver resolver;
    tcp::socket socket;
    asio::steady_timer deadline;
    std::function<void(bool)> done;

    void finish(bool is_open) {
      deadline.cancel();
      socket.close();
      if (done) std::exchange(done, nullptr)(is_open);
    }
  };
  const auto attempt = std::make_shared<Attempt>(
      Attempt{tcp::resolver(io), tcp::socket(io), asio::steady_timer(io), std::move(done)});
  attempt->deadline.expires_after(std::chrono::seconds(1));
  attempt->deadline.async_wait([attempt](ErrorCode) { attempt->finish(false); });
  attempt->resolver.async_resolve(
      host, std::to_string(port),
      [attempt](ErrorCode error, const tcp::resolver::results_type& to) {
        if (error || !attempt->done) return attempt->finish(false);
        asio::async_connect(
            attempt->socket, to,
            [attempt](ErrorCode refused, const tcp::endpoint&) { attempt->finish(!refused); });
      });
}

}  // namespace troupe::net

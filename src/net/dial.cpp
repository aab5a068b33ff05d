#include "net/dial.hpp"

#include <boost/asio/connect.hpp>
#include <memory>

namespace troupe::net {

void dial(asio::io_context& io, const std::string& host, std::uint16_t port,
          std::chrono::seconds timeout, std::function<void(std::optional<Socket>)> done,
          std::function<void()> refused) {
  using asio::ip::tcp;
  struct Attempt {
    tcp::resolver resolver;
    Socket socket;
    asio::steady_timer deadline;
    std::function<void(std::optional<Socket>)> done;

    void finish(bool is_open) {
      if (!done) return;
      deadline.cancel();
      if (!is_open) socket.close();
      std::exchange(done, nullptr)(is_open ? std::optional(std::move(socket)) : std::nullopt);
    }
  };
  const auto attempt = std::make_shared<Attempt>(
      Attempt{tcp::resolver(io), Socket(io), asio::steady_timer(io, timeout), std::move(done)});
  attempt->deadline.async_wait([attempt](ErrorCode) { attempt->finish(false); });
  attempt->resolver.async_resolve(
      host, std::to_string(port),
      [attempt, refused = std::move(refused)](ErrorCode error,
                                              const tcp::resolver::results_type& to) {
        if (error || !attempt->done) return attempt->finish(false);
        asio::async_connect(attempt->socket, to,
                            [attempt, refused](ErrorCode failure, const tcp::endpoint&) {
                              if (failure == asio::error::connection_refused) refused();
                              attempt->finish(!failure);
                            });
      });
}

}  // namespace troupe::net

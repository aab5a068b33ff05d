#pragma once

#include <boost/asio/steady_timer.hpp>
#include <functional>
#include <optional>

#include "net/transport.hpp"
#include "net/udp/cipher.hpp"
#include "net/udp/congestion.hpp"
#include "net/udp/socket.hpp"

namespace troupe::net::udp {

/// The UDP connections of one loop, which decides when they are read and written.
class Server {
 public:
  /// A new connection, and what its client must be told in secret.
  struct Offer {
    ConnectionId connection = 0;
    Key client_key{};
    Key node_key{};
    std::shared_ptr<Transport> transport;
  };

  explicit Server(boost::asio::io_context& io) : io_(io), timer_(io) {}

  /// Makes the servers share a port. Throws an error that names the address and the cause.
  static void bind_all(const std::vector<Server*>& servers, const Endpoint& endpoint);

  /// `on_proved` is called from poll(), once the client has proved its address. The transport can
  /// send from then on. What it receives waits until it is started, and it reports no address.
  Offer offer(std::function<void()> on_proved);

  /// Hands listeners what has arrived, and runs the connections' timers. It never waits. Returns
  /// how many datagrams it has read.
  std::size_t poll();

  /// Whether the last read stopped at its limit, as it does in a flood.
  bool has_unread() const { return has_unread_; }
  /// Reads on, until nothing is left or the deadline has passed.
  void read_remaining(Time deadline);

  /// Writes what is due since the last flush.
  void flush();

  /// Makes the Asio context run a handler once poll() has something to do.
  void wake_when_ready();

  std::size_t size() const { return connections_.size() - free_slots_.size(); }

 private:
  class Connection;
  using Slot = std::uint32_t;

  std::size_t read(Time now, std::size_t limit);
  void run_timers(Time now);
  void set_timer(Slot slot, Time time);
  void release(Slot slot);

  boost::asio::io_context& io_;
  std::optional<Socket> socket_;
  bool has_unread_ = false;
  std::uint16_t place_ = 0;  ///< Among the servers of the port.

  // A connection's id holds its slot in these two. The timers lie apart from the connections, so
  // that looking through them is quick.
  std::vector<std::shared_ptr<Connection>> connections_;
  std::vector<Time> timers_;
  std::vector<Slot> free_slots_;

  std::vector<Slot> to_flush_;
  Time next_timer_ = Time::max();  ///< No timer is due much earlier.
  boost::asio::steady_timer timer_;
  Bytes in_order_;
};

}  // namespace troupe::net::udp

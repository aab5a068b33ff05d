#pragma once

#include <boost/asio/steady_timer.hpp>
#include <functional>
#include <optional>

#include "net/transport.hpp"
#include "net/udp/cipher.hpp"
#include "net/udp/congestion.hpp"
#include "net/udp/socket.hpp"

namespace troupe::net::udp {

/// The UDP connections of one game loop. The loop decides when they are read (`poll`) and written
/// (`flush`).
class Server {
 public:
  /// A new connection, with the id and the secret keys that its client needs.
  struct Offer {
    ConnectionId connection = 0;
    Key client_key{};
    Key node_key{};
    std::shared_ptr<Transport> transport;
  };

  explicit Server(boost::asio::io_context& io) : io_(io), timer_(io) {}

  /// Binds all servers to one shared port. Throws an error that names the address and the cause.
  static void bind_all(const std::vector<Server*>& servers, const Endpoint& endpoint);

  /// Creates a connection for a client that has logged in. poll() calls `on_validated` once the
  /// client has proved that it receives datagrams at its address, and the transport can send from
  /// then on. Received bytes are held until the transport is started. It never calls
  /// Listener::on_address().
  Offer offer(std::function<void()> on_validated);

  /// Passes the bytes that have arrived to their listeners, and runs the connections' timers. It
  /// never waits. Returns how many datagrams it has read.
  std::size_t poll();

  /// Whether the last read stopped at its limit, as it does in a flood.
  bool has_unread() const { return has_unread_; }
  /// Goes on reading until nothing is left or the deadline has passed.
  void read_remaining(Time deadline);

  /// Sends the datagrams that have become due since the last flush.
  void flush();

  /// Wakes the Asio context when poll() next has something to do.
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
  std::uint16_t socket_index_ = 0;  ///< Its position among the sockets that share the port.

  // A connection's slot is its index in these two vectors, and is part of its id. The timers are
  // stored apart from the connections, so that scanning them is quick.
  std::vector<std::shared_ptr<Connection>> connections_;
  std::vector<Time> timers_;
  std::vector<Slot> free_slots_;

  std::vector<Slot> to_flush_;
  Time next_timer_ = Time::max();  ///< No timer is due more than a few ms before this.
  boost::asio::steady_timer timer_;
  Bytes in_order_;  ///< All connections use this buffer for the bytes that they pass to a listener.
};

}  // namespace troupe::net::udp

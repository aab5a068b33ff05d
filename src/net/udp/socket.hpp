#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/udp.hpp>
#include <memory>

#include "net/udp/datagram.hpp"

namespace troupe::net::udp {

using Endpoint = boost::asio::ip::udp::endpoint;

/// The two ends of a datagram. The local end matters because a host can have several addresses, and
/// a client accepts replies only from the one that it sent to.
struct Path {
  Endpoint remote;
  std::array<std::uint8_t, 16> local{};  ///< Zeros unless the socket is bound to every address.

  friend bool operator==(const Path&, const Path&) = default;
};

/// A node's UDP socket, which reads and writes many datagrams in each system call. Several can
/// share a port.
class Socket {
 public:
  struct Received {
    std::span<std::uint8_t> datagram;
    Path path;
  };

  static constexpr std::size_t batch_size = 64;

  /// Throws if any other socket has the port. Call it before binding, or two nodes could share a
  /// port by accident.
  static void check_unused(boost::asio::io_context& io, const Endpoint& endpoint);

  /// Binds to a port that other sockets may share. A datagram's first two bytes, read as a
  /// big-endian number, choose the socket that gets it: 0 is the first that was bound.
  Socket(boost::asio::io_context& io, const Endpoint& endpoint);
  ~Socket();

  /// Reads one batch of datagrams. They are valid until the next call.
  std::span<const Received> receive();

  /// Write a datagram here, and then call `send` with its size.
  std::span<std::uint8_t, max_datagram_bytes> buffer();
  void send(std::size_t size, const Path& path);
  /// Sends the queued datagrams. Those that the kernel refuses are lost, as they could be on the
  /// network.
  void flush();

  /// Wakes the Asio context when the next datagram arrives.
  void wake_when_ready();

 private:
  struct Batch;

  boost::asio::ip::udp::socket socket_;
  bool is_ipv6_;
  bool is_wildcard_;
  bool will_wake_ = false;
  std::unique_ptr<Batch> incoming_;
  std::unique_ptr<Batch> outgoing_;
  std::vector<Received> received_;
};

}  // namespace troupe::net::udp

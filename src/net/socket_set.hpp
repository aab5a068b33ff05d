#pragma once

#include <boost/asio/posix/stream_descriptor.hpp>
#include <memory>
#include <optional>
#include <vector>

#include "net/acceptor.hpp"
#include "net/transport.hpp"

namespace troupe::net {

/// The TCP connections of one game loop. The loop decides when they are read (`poll`) and written
/// (`flush`). Doing all reads together, and then all writes, keeps the processor's cache warm.
///
/// Asio would keep a buffer and an operation for each socket, and follow each read with one that
/// finds nothing. So these sockets are in an epoll set of their own, and share one buffer.
class SocketSet {
 public:
  struct BufferSizes {
    std::size_t read = 0;      ///< The most that one poll() reads from one socket.
    int unsent_in_kernel = 0;  ///< Unsent bytes beyond this wait in the transport's backlog.
  };

  /// Whether poll() serves new connections too, or leaves them to poll_handshakes().
  enum class HandshakePolling : std::uint8_t { shared, separate };

  SocketSet(asio::io_context& io, BufferSizes sizes, HandshakePolling handshakes);

  /// Any thread may call this. The transport joins the set when it is started.
  std::shared_ptr<Transport> adopt(Socket socket);

  /// Passes the bytes that have arrived to their listeners, and sends more of each backlog. It
  /// never waits. Returns how many sockets it has served.
  std::size_t poll();

  /// The same for new connections, which have sent nothing yet or are still in a handshake. It
  /// needs HandshakePolling::separate. Returns false if the deadline came before it had served them
  /// all.
  bool poll_handshakes(std::chrono::steady_clock::time_point deadline);

  /// Writes to the sockets what was passed to Transport::send() since the last flush.
  void flush();

  /// Wakes the Asio context when poll() or poll_handshakes() next has something to do.
  void wake_when_ready();

  std::size_t size() const { return connection_count_; }
  /// How many connections are left to poll_handshakes().
  std::size_t handshake_count() const { return handshake_count_; }

 private:
  class Connection;

  struct Epoll {
    explicit Epoll(asio::io_context& io);
    void wake_when_ready();

    asio::posix::stream_descriptor descriptor;
    bool will_wake = false;
  };

  /// The next `size` bytes of `output_` are for this connection.
  struct QueuedWrite {
    Connection* connection = nullptr;
    std::size_t size = 0;
  };

  void queue_write(Connection& connection, ByteSpan bytes);

  Epoll established_;
  std::optional<Epoll> handshakes_;
  BufferSizes sizes_;
  std::unique_ptr<std::uint8_t[]> input_;
  std::vector<std::shared_ptr<Connection>> by_descriptor_;
  std::size_t connection_count_ = 0;
  std::size_t handshake_count_ = 0;
  std::vector<QueuedWrite> writes_;
  Bytes output_;
};

}  // namespace troupe::net

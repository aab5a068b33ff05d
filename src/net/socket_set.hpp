#pragma once

#include <boost/asio/posix/stream_descriptor.hpp>
#include <memory>
#include <optional>
#include <vector>

#include "net/acceptor.hpp"
#include "net/transport.hpp"

namespace troupe::net {

/// TCP connections of one loop, which decides when they are read and written. Reads and writes
/// each happen in a row, so the kernel's code and ours run from a warm cache.
///
/// Asio would keep a buffer and an operation for each socket, and follow each read with one that
/// finds nothing. So these sockets are in an epoll set of their own, and share one buffer.
class SocketSet {
 public:
  struct BufferSizes {
    std::size_t read = 0;      ///< From one socket, in one poll().
    int unsent_in_kernel = 0;  ///< The rest waits in the transport's backlog.
  };

  /// Whether poll() serves new connections too, or leaves them to poll_handshakes().
  enum class HandshakePolling : std::uint8_t { shared, separate };

  SocketSet(asio::io_context& io, BufferSizes sizes, HandshakePolling handshakes);

  /// Any thread may call this. The transport joins the set when it is started.
  std::shared_ptr<Transport> adopt(Socket socket);

  /// Hands listeners what has arrived, and sends backlogs on. It never waits. Returns how many
  /// sockets it has served.
  std::size_t poll();

  /// The same for connections that are new: those that have sent nothing yet, or are still in a
  /// handshake. It serves one after another, and returns false if the deadline stopped it.
  bool poll_handshakes(std::chrono::steady_clock::time_point deadline);

  /// Writes what was sent since the last flush.
  void flush();

  /// Makes the Asio context run a handler once either poll has something to do.
  void wake_when_ready();

  std::size_t size() const { return members_; }
  /// How many of them are left to poll_handshakes().
  std::size_t handshake_count() const { return handshaking_; }

 private:
  class Member;

  struct Epoll {
    explicit Epoll(asio::io_context& io);
    void wake_when_ready();

    asio::posix::stream_descriptor descriptor;
    bool will_wake = false;
  };

  struct Write {
    Member* member = nullptr;
    std::size_t size = 0;
  };

  void hold(Member& member, ByteSpan bytes);

  Epoll established_;
  std::optional<Epoll> handshakes_;
  BufferSizes sizes_;
  std::unique_ptr<std::uint8_t[]> input_;
  std::vector<std::shared_ptr<Member>> by_descriptor_;
  std::size_t members_ = 0;
  std::size_t handshaking_ = 0;
  std::vector<Write> writes_;
  Bytes output_;
};

}  // namespace troupe::net

#pragma once

#include "net/udp/datagram.hpp"

namespace troupe::net::udp {

using ConnectionId = std::uint64_t;
using Key = std::array<std::uint8_t, 32>;

/// How a datagram's number compares with the highest one that was accepted before it.
enum class Arrival : std::uint8_t { in_order, after_gap, late };

/// The connection id in a datagram's header, or 0 if the datagram is too short. It is not verified.
ConnectionId connection_of(ByteSpan datagram);

/// Encrypts the datagrams that one side of a connection sends, and decrypts those that it receives.
/// It accepts each datagram at most once.
class Cipher {
 public:
  struct Decrypted {
    Body body;
    Arrival arrival = Arrival::in_order;
  };

  Cipher(ConnectionId connection, const Key& sending, const Key& receiving);

  ConnectionId connection() const { return connection_; }

  /// Encrypts the body into `out`, and returns the datagram's size. It returns 0 once all datagram
  /// numbers are used. The connection then falls silent, and the client resumes with new keys.
  std::size_t seal(const Body& body, std::span<std::uint8_t, max_datagram_bytes> out);

  /// Decrypts in place. Returns nothing for a datagram that is forged, replayed or malformed.
  std::optional<Decrypted> open(std::span<std::uint8_t> datagram);

 private:
  bool is_fresh(std::uint32_t number) const;
  Arrival accept(std::uint32_t number);

  ConnectionId connection_;
  std::uint32_t last_sent_ = 0;
  std::uint32_t newest_ = 0;
  /// Bit n is set if the datagram `newest_ - n` was accepted. Number 0 is never valid, so its bit
  /// starts as set.
  std::uint64_t accepted_ = 1;
  Key sending_;
  Key receiving_;
};

}  // namespace troupe::net::udp

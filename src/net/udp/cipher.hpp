#pragma once

#include "net/udp/datagram.hpp"

namespace troupe::net::udp {

using ConnectionId = std::uint64_t;
using Key = std::array<std::uint8_t, 32>;

/// Where a datagram stands among those that were accepted before it.
enum class Arrival : std::uint8_t { in_order, after_gap, late };

/// The id that a datagram claims, or 0 if it is too short to be one.
ConnectionId connection_of(ByteSpan datagram);

/// Seals one side's datagrams and opens the other's, each at most once.
class Cipher {
 public:
  struct Decrypted {
    Body body;
    Arrival arrival = Arrival::in_order;
  };

  Cipher(ConnectionId connection, const Key& sending, const Key& receiving);

  ConnectionId connection() const { return connection_; }

  /// Returns the datagram's size. That is 0 once all numbers are used, so the connection falls
  /// silent and the client resumes with new keys.
  std::size_t seal(const Body& body, std::span<std::uint8_t, max_datagram_bytes> out);

  /// Decrypts in place. Returns nothing for a datagram that is forged, replayed or malformed.
  std::optional<Decrypted> open(std::span<std::uint8_t> datagram);

 private:
  bool is_fresh(std::uint32_t number) const;
  Arrival accept(std::uint32_t number);

  ConnectionId connection_;
  std::uint32_t last_sent_ = 0;
  std::uint32_t newest_ = 0;
  std::uint64_t accepted_ = 1;  ///< Bit n stands for the number `newest_ - n`. None has number 0.
  Key sending_;
  Key receiving_;
};

}  // namespace troupe::net::udp

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <variant>

#include "troupe/core.hpp"

/// The encrypted UDP transport, which docs/reference/udp.md specifies.
namespace troupe::net::udp {

inline constexpr std::size_t max_datagram_bytes = 1200;
inline constexpr std::size_t header_bytes = 12;
inline constexpr std::size_t tag_bytes = 16;
inline constexpr std::size_t max_body_bytes = max_datagram_bytes - header_bytes - tag_bytes;
inline constexpr std::size_t data_header_bytes = 16;
inline constexpr std::size_t max_segment_bytes = max_body_bytes - data_header_bytes;

/// How far a sender may be ahead of what the other side has received.
inline constexpr std::size_t max_window_bytes = 60'000;

using ChallengeToken = std::array<std::uint8_t, 8>;

/// A client's first datagram. It is padded to the full size, to test that the path carries that.
struct Hello {};

/// The node asks a client to prove that it receives datagrams at its address.
struct Challenge {
  ChallengeToken token{};
  std::size_t datagram_bytes = 0;  ///< The datagram is padded to this size.
};

/// The client's proof: it returns the token of a Challenge.
struct Response {
  ChallengeToken token{};
};

/// A segment of the sender's stream, and an acknowledgement of the other stream.
struct Data {
  bool ack_now = false;               ///< The sender wants an acknowledgement at once.
  bool asks_for_repeats = false;      ///< The sender has seen loss, and wants each segment twice.
  std::uint16_t time = 0;             ///< The sender's clock, in milliseconds.
  std::optional<std::uint16_t> echo;  ///< The newest `time` received, plus the time since then.
  std::uint32_t received = 0;         ///< How many bytes the sender has received without a gap.
  std::uint16_t missing = 0;          ///< How many bytes after those it knows to be missing.
  std::uint32_t offset = 0;           ///< Where `segment` begins in the sender's stream.
  ByteSpan segment;
};

struct Close {};

/// The content of a datagram. Its type on the wire is its position in this list, counted from 1.
using Body = std::variant<Hello, Challenge, Response, Data, Close>;

/// Returns how many bytes it has written.
std::size_t write_body(const Body& body, std::span<std::uint8_t, max_body_bytes> out);

/// Returns nothing if the bytes are malformed. The segment of a Data points into `bytes`.
std::optional<Body> read_body(ByteSpan bytes);

}  // namespace troupe::net::udp

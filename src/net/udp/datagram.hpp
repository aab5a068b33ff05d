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

struct Hello {};

struct Challenge {
  ChallengeToken token{};
  std::size_t datagram_bytes = 0;  ///< It is padded to this size.
};

struct Response {
  ChallengeToken token{};
};

/// A piece of one stream, and an acknowledgement of the other.
struct Data {
  bool ack_now = false;
  bool asks_for_repeats = false;
  std::uint16_t time = 0;
  std::optional<std::uint16_t> echo;
  std::uint32_t received = 0;
  std::uint16_t missing = 0;
  std::uint32_t offset = 0;
  ByteSpan segment;
};

struct Close {};

/// What a datagram says. On the wire, its type is its place in this list, counted from 1.
using Body = std::variant<Hello, Challenge, Response, Data, Close>;

/// Returns its size.
std::size_t write_body(const Body& body, std::span<std::uint8_t, max_body_bytes> out);

/// Returns nothing if the bytes are malformed. A piece points into them.
std::optional<Body> read_body(ByteSpan bytes);

}  // namespace troupe::net::udp

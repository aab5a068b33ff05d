#pragma once

#include <array>
#include <boost/container/static_vector.hpp>
#include <cstdint>
#include <optional>

#include "troupe/core.hpp"

/// The frames of RFC 6455, for a server that treats the messages as one stream of bytes.
/// Boost.Beast's WebSocket stream is not used, because it would keep kilobytes for each connection
/// and add a tenth to a player's processor time.
namespace troupe::net::websocket {

enum class Opcode : std::uint8_t {
  continuation = 0,
  text = 1,
  binary = 2,
  close = 8,
  ping = 9,
  pong = 10,
};

enum class CloseCode : std::uint16_t {
  normal = 1000,
  going_away = 1001,
  protocol_error = 1002,
  unsupported_data = 1003,
  invalid_data = 1007,
  policy_violation = 1008,
  too_big = 1009,
  try_again_later = 1013,
};

inline constexpr std::size_t max_close_reason_bytes = 123;

/// The payload of a close frame. The reason must be UTF-8 of at most `max_close_reason_bytes`.
Bytes close_payload(CloseCode code, std::string_view reason);

/// Appends one complete, unmasked frame, as a server sends it.
void append_frame(Bytes& out, Opcode opcode, ByteSpan payload);

/// Checks that text is UTF-8, even if a character is split between two calls.
class Utf8Checker {
 public:
  /// Returns false as soon as the text cannot be UTF-8.
  bool feed(ByteSpan text);
  bool is_between_characters() const { return partial_.empty(); }
  std::size_t bytes_fed() const { return bytes_fed_; }

 private:
  boost::container::static_vector<char, 4> partial_;
  std::size_t bytes_fed_ = 0;
};

/// Parses a client's frames, which may arrive in parts of any size.
class FrameReader {
 public:
  /// A frame that adds no bytes to the stream: a ping, a pong, a close or an empty frame.
  struct NonDataFrame {
    Opcode opcode{};
    Bytes payload;  ///< For a ping or a close, the payload to reply with.
  };

  /// Consumes `input` and appends the frames' data to `stream`. It stops at the end of the input,
  /// or returns the first NonDataFrame. A text message, or a frame that breaks the protocol, is
  /// returned as a close. Do not call it again after a close.
  std::optional<NonDataFrame> read(ByteSpan& input, Bytes& stream);

 private:
  bool read_header(ByteSpan& input);
  const char* header_error() const;
  void read_payload(ByteSpan& input, Bytes& out);
  std::optional<NonDataFrame> end_frame();
  Opcode opcode() const { return static_cast<Opcode>(header_[0] & 0x0f); }

  boost::container::static_vector<std::uint8_t, 14> header_;
  std::uint64_t length_ = 0;
  std::uint64_t payload_read_ = 0;
  /// The type of a fragmented message whose last frame has not arrived.
  std::optional<Opcode> unfinished_message_;
  Bytes control_payload_;
  Utf8Checker text_;
};

}  // namespace troupe::net::websocket

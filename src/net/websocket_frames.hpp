#pragma once

#include <array>
#include <boost/container/static_vector.hpp>
#include <cstdint>
#include <optional>

#include "troupe/core.hpp"

/// The frames of RFC 6455, for a server that takes the messages as one stream of bytes. Beast's
/// stream would keep kilobytes for each connection, and cost a tenth of a player's processor time.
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

/// The payload of a close frame. The reason must be UTF-8, and fit.
Bytes close_payload(CloseCode code, std::string_view reason);

/// Appends a whole message as a server sends it.
void append_frame(Bytes& out, Opcode opcode, ByteSpan payload);

/// Checks that text is UTF-8, however it is cut up.
class TextChecker {
 public:
  /// Returns false as soon as the text cannot be UTF-8.
  bool feed(ByteSpan text);
  bool is_between_characters() const { return partial_.empty(); }
  std::size_t bytes_fed() const { return bytes_fed_; }

 private:
  boost::container::static_vector<char, 4> partial_;
  std::size_t bytes_fed_ = 0;
};

/// Takes a client's frames apart, however they are cut up.
class FrameReader {
 public:
  /// A frame that has added nothing to the stream: a control frame, or an empty one.
  struct Aside {
    Opcode opcode{};
    Bytes payload;  ///< That of the answer, for a ping and for a close.
  };

  /// Takes bytes off `input` and appends their data to `stream`, until it meets an aside or the
  /// end. A text message, or a frame that breaks the protocol, counts as a close. Read nothing
  /// after a close.
  std::optional<Aside> read(ByteSpan& input, Bytes& stream);

 private:
  bool read_header(ByteSpan& input);
  const char* fault_in_header() const;
  void read_payload(ByteSpan& input, Bytes& out);
  std::optional<Aside> end_frame();
  Opcode opcode() const { return static_cast<Opcode>(header_[0] & 0x0f); }

  boost::container::static_vector<std::uint8_t, 14> header_;
  std::uint64_t length_ = 0;
  std::uint64_t taken_ = 0;
  std::optional<Opcode> unfinished_;  ///< The type of a message whose last frame has yet to come.
  Bytes control_;
  TextChecker text_;
};

}  // namespace troupe::net::websocket

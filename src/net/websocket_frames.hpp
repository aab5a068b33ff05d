#pragma once

#include <array>
#include <boost/container/static_vector.hpp>
#include <cstdint>
#include <optional>

#include "core/bytes.hpp"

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

/// Appends a whole message as a server sends it.
void append_frame(Bytes& out, Opcode opcode, ByteSpan payload);

/// Takes a client's frames apart, however they are cut up.
class FrameReader {
 public:
  /// A frame that has added nothing to the stream: a control frame, or an empty one.
  struct Aside {
    Opcode opcode{};
    Bytes payload;
  };

  /// Takes bytes off `input` and appends their data to `stream`, until it meets an aside or the
  /// end. A frame that breaks the protocol counts as a close.
  std::optional<Aside> read(ByteSpan& input, Bytes& stream);

 private:
  bool read_header(ByteSpan& input);
  bool is_header_valid() const;
  Opcode opcode() const { return static_cast<Opcode>(header_[0] & 0x0f); }

  boost::container::static_vector<std::uint8_t, 14> header_;
  std::uint64_t length_ = 0;
  std::uint64_t taken_ = 0;
  Bytes control_;
};

}  // namespace troupe::net::websocket

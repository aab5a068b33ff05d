#include "net/websocket_frames.hpp"

#include <algorithm>
#include <boost/endian/conversion.hpp>
#include <utility>

namespace troupe::net::websocket {
namespace {

constexpr std::uint8_t final_bit = 0x80;
constexpr std::uint8_t reserved_bits = 0x70;
constexpr std::uint8_t mask_bit = 0x80;
constexpr std::size_t mask_bytes = 4;

// The second byte holds a length up to this, or else says how many bytes do.
constexpr std::uint8_t longest_short = 125;
constexpr std::uint8_t in_two_bytes = 126;
constexpr std::uint8_t in_eight_bytes = 127;

std::size_t length_bytes(std::uint8_t second_byte) {
  const int length = second_byte & ~mask_bit;
  if (length == in_eight_bytes) return 8;
  return length == in_two_bytes ? 2 : 0;
}

bool is_control(Opcode opcode) {
  return opcode >= Opcode::close;
}

}  // namespace

void append_frame(Bytes& out, Opcode opcode, ByteSpan payload) {
  std::array<std::uint8_t, 10> header{
      static_cast<std::uint8_t>(final_bit | static_cast<std::uint8_t>(opcode))};
  if (payload.size() <= longest_short) {
    header[1] = payload.size();
  } else if (payload.size() <= UINT16_MAX) {
    header[1] = in_two_bytes;
    boost::endian::store_big_u16(&header[2], payload.size());
  } else {
    header[1] = in_eight_bytes;
    boost::endian::store_big_u64(&header[2], payload.size());
  }
  append(out, ByteSpan(header).first(2 + length_bytes(header[1])));
  append(out, payload);
}

std::optional<FrameReader::Aside> FrameReader::read(ByteSpan& input, Bytes& stream) {
  while (true) {
    const bool has_header = read_header(input);
    if (header_.size() >= 2 && !is_header_valid()) return Aside{Opcode::close};
    if (!has_header) return std::nullopt;

    Bytes& payload = is_control(opcode()) ? control_ : stream;
    const std::uint8_t* const mask = &header_[header_.size() - mask_bytes];
    const std::size_t size = std::min<std::uint64_t>(length_ - taken_, input.size());
    append(payload, input.first(size));
    for (std::uint8_t& byte : std::span(payload).last(size)) byte ^= mask[taken_++ % mask_bytes];
    input = input.subspan(size);
    if (taken_ < length_) return std::nullopt;

    const Opcode ended = opcode();
    header_.clear();
    taken_ = 0;
    if (is_control(ended) || length_ == 0) return Aside{ended, std::exchange(control_, {})};
  }
}

/// Returns whether it is whole.
bool FrameReader::read_header(ByteSpan& input) {
  while (header_.size() < 2 || header_.size() < 2 + length_bytes(header_[1]) + mask_bytes) {
    if (input.empty()) return false;
    header_.push_back(input.front());
    input = input.subspan(1);
  }
  const std::size_t bytes = length_bytes(header_[1]);
  length_ = bytes == 0 ? header_[1] & ~mask_bit : 0;
  for (std::size_t i = 0; i < bytes; ++i) length_ = length_ << 8 | header_[2 + i];
  return true;
}

bool FrameReader::is_header_valid() const {
  if ((header_[0] & reserved_bits) != 0 || (header_[1] & mask_bit) == 0) return false;
  if (!is_control(opcode())) return opcode() <= Opcode::binary;
  return opcode() <= Opcode::pong && (header_[0] & final_bit) != 0 && length_bytes(header_[1]) == 0;
}

}  // namespace troupe::net::websocket

#include "net/websocket_frames.hpp"

#include <algorithm>
#include <boost/endian/conversion.hpp>
#include <boost/locale/utf.hpp>
#include <utility>

namespace troupe::net::websocket {
namespace {

constexpr std::uint8_t final_bit = 0x80;
constexpr std::uint8_t reserved_bits = 0x70;
constexpr std::uint8_t mask_bit = 0x80;
constexpr std::size_t mask_bytes = 4;

// A header's second byte holds a length of up to 125. The two values above that mean that the
// length follows in further bytes.
constexpr std::uint8_t max_short_length = 125;
constexpr std::uint8_t in_two_bytes = 126;
constexpr std::uint8_t in_eight_bytes = 127;

// Text messages are refused. Up to about this much of one is read first, because the close code
// depends on whether it is valid UTF-8.
constexpr std::size_t max_text_bytes = 4 << 10;

std::size_t length_bytes(std::uint8_t second_byte) {
  const int length = second_byte & ~mask_bit;
  if (length == in_eight_bytes) return 8;
  return length == in_two_bytes ? 2 : 0;
}

bool is_control(Opcode opcode) {
  return opcode >= Opcode::close;
}

FrameReader::NonDataFrame failure(CloseCode code, std::string_view reason) {
  return {Opcode::close, close_payload(code, reason)};
}

FrameReader::NonDataFrame bad_text() {
  return failure(CloseCode::invalid_data, "the text is not UTF-8");
}

FrameReader::NonDataFrame unwanted_text() {
  return failure(CloseCode::unsupported_data, "send binary messages, not text");
}

/// The codes that IANA has registered for use in a frame, and those of libraries and applications.
bool is_valid_close_code(std::uint16_t code) {
  return (code >= 1000 && code <= 1003) || (code >= 1007 && code <= 1014) ||
         (code >= 3000 && code <= 4999);
}

/// A valid close is answered with its own code, or with none if it has none.
FrameReader::NonDataFrame reply_to_close(ByteSpan payload) {
  if (payload.empty()) return {Opcode::close};
  if (payload.size() < 2 || !is_valid_close_code(boost::endian::load_big_u16(payload.data()))) {
    return failure(CloseCode::protocol_error, "the close code is not valid");
  }
  Utf8Checker reason;
  if (!reason.feed(payload.subspan(2)) || !reason.is_between_characters()) return bad_text();
  return {Opcode::close, copy_of(payload.first(2))};
}

}  // namespace

Bytes close_payload(CloseCode code, std::string_view reason) {
  Bytes payload(2 + reason.size());
  boost::endian::store_big_u16(payload.data(), static_cast<std::uint16_t>(code));
  std::ranges::copy(reason, payload.begin() + 2);
  return payload;
}

void append_frame(Bytes& out, Opcode opcode, ByteSpan payload) {
  std::array<std::uint8_t, 10> header{
      static_cast<std::uint8_t>(final_bit | static_cast<std::uint8_t>(opcode))};
  if (payload.size() <= max_short_length) {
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

bool Utf8Checker::feed(ByteSpan text) {
  namespace utf = boost::locale::utf;
  bytes_fed_ += text.size();
  for (const char byte : text_of(text)) {
    partial_.push_back(byte);
    auto next = partial_.begin();
    const utf::code_point character = utf::utf_traits<char>::decode(next, partial_.end());
    if (character == utf::illegal) return false;
    if (character != utf::incomplete) partial_.clear();
  }
  return true;
}

std::optional<FrameReader::NonDataFrame> FrameReader::read(ByteSpan& input, Bytes& stream) {
  while (true) {
    const bool has_header = read_header(input);
    if (const char* fault = header_error()) return failure(CloseCode::protocol_error, fault);
    if (!has_header) return std::nullopt;

    if (is_control(opcode())) {
      read_payload(input, control_payload_);
    } else if (unfinished_message_.value_or(opcode()) == Opcode::binary) {
      read_payload(input, stream);
    } else {
      Bytes text;
      read_payload(input, text);
      if (!text_.feed(text)) return bad_text();
      if (text_.bytes_fed() > max_text_bytes) return unwanted_text();
    }
    if (payload_read_ < length_) return std::nullopt;
    if (auto frame = end_frame()) return frame;
  }
}

/// Returns whether the header is complete.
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

/// Returns null if the header is valid so far.
const char* FrameReader::header_error() const {
  if (header_.size() < 2) return nullptr;
  if ((header_[0] & reserved_bits) != 0) return "a reserved bit is set";
  if ((header_[1] & mask_bit) == 0) return "the frame is not masked";
  if (opcode() > (is_control(opcode()) ? Opcode::pong : Opcode::binary)) return "unknown opcode";
  if (is_control(opcode())) {
    if ((header_[0] & final_bit) == 0) return "a control frame is fragmented";
    return length_bytes(header_[1]) != 0 ? "a control frame is too long" : nullptr;
  }
  if (length_ > INT64_MAX) return "the length is not valid";
  if (opcode() == Opcode::continuation)
    return unfinished_message_ ? nullptr : "no message to continue";
  return unfinished_message_ ? "the last message is not finished" : nullptr;
}

void FrameReader::read_payload(ByteSpan& input, Bytes& out) {
  const std::uint8_t* const mask = &header_[header_.size() - mask_bytes];
  const std::size_t size = std::min<std::uint64_t>(length_ - payload_read_, input.size());
  append(out, input.first(size));
  for (std::uint8_t& byte : std::span(out).last(size)) byte ^= mask[payload_read_++ % mask_bytes];
  input = input.subspan(size);
}

std::optional<FrameReader::NonDataFrame> FrameReader::end_frame() {
  const Opcode ended = opcode();
  const bool is_final = (header_[0] & final_bit) != 0;
  header_.clear();
  payload_read_ = 0;
  if (ended == Opcode::close) return reply_to_close(control_payload_);
  if (is_control(ended)) return NonDataFrame{ended, std::exchange(control_payload_, {})};

  const Opcode type = unfinished_message_.value_or(ended);
  unfinished_message_ = is_final ? std::nullopt : std::optional(type);
  if (is_final && type == Opcode::text) {
    return text_.is_between_characters() ? unwanted_text() : bad_text();
  }
  if (length_ == 0) return NonDataFrame{ended};
  return std::nullopt;
}

}  // namespace troupe::net::websocket

#include "net/websocket_frames.hpp"

#include <gtest/gtest.h>

#include <numeric>

#include "core/crypto.hpp"

namespace troupe::net::websocket {
namespace {

using namespace std::string_view_literals;

/// A server's frame, turned into a client's.
Bytes masked(Opcode opcode, const Bytes& payload) {
  const Bytes mask{0x11, 0x22, 0x44, 0x88};
  Bytes frame;
  append_frame(frame, opcode, payload);
  frame.resize(frame.size() - payload.size());
  frame[1] |= 0x80;
  append(frame, mask);
  for (std::size_t i = 0; i < payload.size(); ++i) frame.push_back(payload[i] ^ mask[i % 4]);
  return frame;
}

TEST(WebSocketFrames, MatchTheExamplesOfTheRfc) {
  Bytes sent;
  append_frame(sent, Opcode::text, bytes_of("Hello"));
  EXPECT_EQ(text_of(sent), "\x81\x05Hello");
  sent.clear();
  append_frame(sent, Opcode::binary, Bytes(256));
  EXPECT_EQ(text_of(sent).substr(0, 4), "\x82\x7e\x01\x00"sv);
  sent.clear();
  append_frame(sent, Opcode::binary, Bytes(65536));
  EXPECT_EQ(text_of(sent).substr(0, 10), "\x82\x7f\0\0\0\0\0\x01\0\0"sv);

  ByteSpan received = bytes_of("\x82\x85\x37\xfa\x21\x3d\x7f\x9f\x4d\x51\x58");
  Bytes stream;
  EXPECT_FALSE(FrameReader().read(received, stream));
  EXPECT_EQ(text_of(stream), "Hello");
}

TEST(WebSocketFrames, ReadTheSameHoweverTheyAreCut) {
  Bytes wire;
  Bytes expected;
  for (const std::size_t size : {1, 125, 126, 65535, 65536}) {
    Bytes payload(size);
    std::iota(payload.begin(), payload.end(), size);
    append(expected, payload);
    append(wire, masked(Opcode::binary, payload));
    append(wire, masked(Opcode::ping, {1, 2, 3}));
    append(wire, masked(Opcode::binary, {}));
  }
  for (const std::size_t step : {1, 3, 7, 4096, 1 << 20}) {
    FrameReader reader;
    Bytes stream;
    std::vector<Bytes> non_data_frame_rate;
    for (std::size_t at = 0; at < wire.size(); at += step) {
      for (auto cut = ByteSpan(wire).subspan(at, std::min(step, wire.size() - at)); !cut.empty();) {
        if (const auto frame = reader.read(cut, stream))
          non_data_frame_rate.push_back(frame->payload);
      }
    }
    EXPECT_EQ(stream, expected) << step;
    ASSERT_EQ(non_data_frame_rate.size(), 10U) << step;
    EXPECT_EQ(non_data_frame_rate[8], (Bytes{1, 2, 3})) << step;
    EXPECT_EQ(non_data_frame_rate[9], Bytes()) << step;
  }
}

Bytes fragment(Opcode opcode, std::string_view payload, bool is_final) {
  Bytes frame = masked(opcode, copy_of(bytes_of(payload)));
  if (!is_final) frame[0] &= 0x7f;
  return frame;
}

/// The code of the close that answers these frames, or 0. They are read a byte at a time.
int close_code_after(const std::vector<Bytes>& frames) {
  FrameReader reader;
  Bytes stream;
  for (const Bytes& frame : frames) {
    for (const std::uint8_t& byte : frame) {
      ByteSpan input(&byte, 1);
      const auto frame = reader.read(input, stream);
      if (frame && frame->opcode == Opcode::close) {
        return frame->payload.at(0) << 8 | frame->payload.at(1);
      }
    }
  }
  return 0;
}

TEST(WebSocketFrames, WithABadHeaderAreAProtocolError) {
  // No mask, each reserved bit, two unknown opcodes, a ping in fragments, a long one, and a length
  // with its highest bit set.
  for (const auto start :
       {"\x82\x01"sv, "\xc2\x81"sv, "\xa2\x81"sv, "\x92\x81"sv, "\x83\x81"sv, "\x8b\x81"sv,
        "\x09\x81"sv, "\x89\xfe"sv, "\x82\xff\x80\0\0\0\0\0\0\0mask"sv}) {
    EXPECT_EQ(close_code_after({copy_of(bytes_of(start))}), 1002) << hex_of(bytes_of(start));
  }
}

TEST(WebSocketFrames, ContinueOnlyAnUnfinishedMessage) {
  const Bytes whole = fragment(Opcode::binary, "a", true);
  const Bytes first = fragment(Opcode::binary, "a", false);
  const Bytes middle = fragment(Opcode::continuation, "b", false);
  const Bytes last = fragment(Opcode::continuation, "c", true);
  const Bytes ping = masked(Opcode::ping, {});
  EXPECT_EQ(close_code_after({whole, first, middle, ping, last, first, last, whole}), 0);
  EXPECT_EQ(close_code_after({middle}), 1002);
  EXPECT_EQ(close_code_after({whole, last}), 1002);
  EXPECT_EQ(close_code_after({first, last, last}), 1002);
  EXPECT_EQ(close_code_after({first, ping, whole}), 1002);
}

TEST(WebSocketFrames, OfTextAreRefusedByWhetherTheyAreUtf8) {
  EXPECT_EQ(close_code_after({masked(Opcode::text, {})}), 1003);
  EXPECT_EQ(
      close_code_after({fragment(Opcode::text, "\xf0\x9f", false), masked(Opcode::ping, {0xff}),
                        fragment(Opcode::continuation, "\x8e\xad", true)}),
      1003);
  EXPECT_EQ(close_code_after({fragment(Opcode::text, std::string(5000, 'a'), false)}), 1003);
  // A stray byte, an overlong form, a surrogate, a character past the last, and half of one.
  for (const auto text :
       {"a\x80", "\xe0\x80\x80", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xe2\x82"}) {
    EXPECT_EQ(close_code_after({fragment(Opcode::text, text, true)}), 1007);
    EXPECT_EQ(close_code_after({masked(Opcode::close, close_payload(CloseCode::normal, text))}),
              1007);
  }
}

TEST(WebSocketFrames, ThatCloseNeedACodeThatMayBeSent) {
  const auto answer_to = [](int code) {
    return close_code_after(
        {masked(Opcode::close, close_payload(static_cast<CloseCode>(code), ""))});
  };
  for (const int code : {1000, 1003, 1007, 1014, 3000, 4999}) EXPECT_EQ(answer_to(code), code);
  for (const int code : {0, 999, 1004, 1005, 1006, 1015, 2999, 5000}) {
    EXPECT_EQ(answer_to(code), 1002) << code;
  }
  EXPECT_EQ(close_code_after({masked(Opcode::close, {3})}), 1002);
}

}  // namespace
}  // namespace troupe::net::websocket

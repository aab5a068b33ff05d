#include "net/websocket_frames.hpp"

#include <gtest/gtest.h>

#include <numeric>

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

  ByteSpan received = bytes_of("\x81\x85\x37\xfa\x21\x3d\x7f\x9f\x4d\x51\x58");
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
    std::vector<Bytes> asides;
    for (std::size_t at = 0; at < wire.size(); at += step) {
      for (auto cut = ByteSpan(wire).subspan(at, std::min(step, wire.size() - at)); !cut.empty();) {
        if (const auto aside = reader.read(cut, stream)) asides.push_back(aside->payload);
      }
    }
    EXPECT_EQ(stream, expected) << step;
    ASSERT_EQ(asides.size(), 10U) << step;
    EXPECT_EQ(asides[8], (Bytes{1, 2, 3})) << step;
    EXPECT_EQ(asides[9], Bytes()) << step;
  }
}

TEST(WebSocketFrames, ThatBreakTheProtocolCountAsAClose) {
  // No mask, a reserved bit, two unknown opcodes, a ping in fragments, and a long one.
  for (const auto start :
       {"\x82\x01", "\xc2\x81", "\x83\x81", "\x8b\x81", "\x09\x81", "\x89\xfe"}) {
    ByteSpan bytes = bytes_of(start);
    Bytes stream;
    const auto aside = FrameReader().read(bytes, stream);
    ASSERT_TRUE(aside);
    EXPECT_EQ(aside->opcode, Opcode::close);
  }
}

}  // namespace
}  // namespace troupe::net::websocket

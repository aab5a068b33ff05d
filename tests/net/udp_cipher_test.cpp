#include <gmock/gmock.h>

#include <numeric>

#include "core/crypto.hpp"
#include "core/files.hpp"
#include "net/udp/cipher.hpp"

namespace troupe::net::udp {
namespace {

Key key_from(std::uint8_t first) {
  Key key;
  std::iota(key.begin(), key.end(), first);
  return key;
}

Bytes sealed_by(Cipher& cipher, const Body& body) {
  std::array<std::uint8_t, max_datagram_bytes> out;
  return copy_of(ByteSpan(out).first(cipher.seal(body, out)));
}

struct UdpCipher : testing::Test {
  static constexpr ConnectionId id = 0x0807060504030201;

  std::optional<Arrival> open_at_node(Bytes datagram) {
    const auto opened = node.open(datagram);
    return opened ? std::optional(opened->arrival) : std::nullopt;
  }

  Cipher client{id, key_from(0), key_from(32)};
  Cipher node{id, key_from(32), key_from(0)};
};

// The manual's vectors were made with another implementation of the cipher.
TEST_F(UdpCipher, GivesTheManualsVectors) {
  const std::string manual = read_file(TROUPE_SOURCE_DIR "/docs/reference/udp.md");
  const auto expect_listed = [&](ByteSpan bytes) {
    EXPECT_NE(manual.find("| `" + hex_of(bytes) + "` |"), std::string::npos) << hex_of(bytes);
  };
  const ChallengeToken token{0xa0, 0xa1, 0xa2, 0xa3, 0xa4, 0xa5, 0xa6, 0xa7};
  const Data data{true, false, 1000, 500, 70'000, 10, 5, bytes_of("hello")};
  std::array<std::uint8_t, max_body_bytes> body;

  const Bytes hello = sealed_by(client, Hello{});
  EXPECT_EQ(hello.size(), 1200);
  expect_listed(ByteSpan(hello).first(16));
  expect_listed(ByteSpan(hello).last(16));
  expect_listed(sealed_by(node, Challenge{token, 37}));
  expect_listed(sealed_by(client, Response{token}));
  expect_listed(ByteSpan(body).first(write_body(data, body)));
  expect_listed(sealed_by(client, data));
  expect_listed(sealed_by(node, Close{}));
}

TEST_F(UdpCipher, RefusesAnyChangedBitOrLengthAndStillTakesTheOriginal) {
  const Bytes datagram = sealed_by(client, Data{.segment = bytes_of("move")});
  for (std::size_t bit = 0; bit < 8 * datagram.size(); ++bit) {
    Bytes forged = datagram;
    forged[bit / 8] ^= 1 << (bit % 8);
    EXPECT_FALSE(open_at_node(forged)) << bit;
    EXPECT_FALSE(open_at_node(copy_of(ByteSpan(datagram).first(bit / 8))));
  }
  EXPECT_EQ(open_at_node(datagram), Arrival::in_order);
}

TEST_F(UdpCipher, RefusesItsOwnDatagramsWhenTheyAreReflected) {
  EXPECT_FALSE(open_at_node(sealed_by(node, Close{})));
}

TEST_F(UdpCipher, TakesEachNumberOnceAndNoneFromBeforeItsWindow) {
  std::vector<Bytes> by_number(201);
  for (Bytes& datagram : std::span(by_number).subspan(1)) datagram = sealed_by(client, Data{});
  EXPECT_EQ(open_at_node(by_number[1]), Arrival::in_order);
  EXPECT_EQ(open_at_node(by_number[3]), Arrival::after_gap);
  EXPECT_EQ(open_at_node(by_number[2]), Arrival::late);
  for (const int number : {1, 2, 3}) EXPECT_FALSE(open_at_node(by_number[number]));

  EXPECT_EQ(open_at_node(by_number[200]), Arrival::after_gap);
  EXPECT_FALSE(open_at_node(by_number[136]));
  EXPECT_EQ(open_at_node(by_number[137]), Arrival::late);
  EXPECT_FALSE(open_at_node(by_number[137]));
}

}  // namespace
}  // namespace troupe::net::udp

#include "net/udp/datagram.hpp"

#include <algorithm>
#include <boost/endian/conversion.hpp>

#include "core/overloaded.hpp"

namespace troupe::net::udp {
namespace {

namespace endian = boost::endian;

enum class BodyType : std::uint8_t { hello = 1, challenge, response, data, close };

constexpr std::uint8_t ack_now_flag = 1;
constexpr std::uint8_t repeat_flag = 2;
constexpr std::uint8_t echo_flag = 4;
constexpr std::size_t token_body_bytes = 1 + sizeof(ChallengeToken);

std::size_t write_data(const Data& data, std::uint8_t* out) {
  out[1] = (data.ack_now ? ack_now_flag : 0) | (data.asks_for_repeats ? repeat_flag : 0) |
           (data.echo ? echo_flag : 0);
  endian::store_little_u16(out + 2, data.time);
  endian::store_little_u16(out + 4, data.echo.value_or(0));
  endian::store_little_u32(out + 6, data.received);
  endian::store_little_u16(out + 10, data.missing);
  endian::store_little_u32(out + 12, data.offset);
  // std::ranges::copy is not used, because GCC 12 makes it copy one byte at a time.
  std::copy_n(data.segment.data(), data.segment.size(), out + data_header_bytes);
  return data_header_bytes + data.segment.size();
}

Data read_data(ByteSpan bytes) {
  const std::uint8_t* in = bytes.data();
  Data data{.ack_now = (in[1] & ack_now_flag) != 0,
            .asks_for_repeats = (in[1] & repeat_flag) != 0,
            .time = endian::load_little_u16(in + 2),
            .received = endian::load_little_u32(in + 6),
            .missing = endian::load_little_u16(in + 10),
            .offset = endian::load_little_u32(in + 12),
            .segment = bytes.subspan(data_header_bytes)};
  if ((in[1] & echo_flag) != 0) data.echo = endian::load_little_u16(in + 4);
  return data;
}

ChallengeToken read_token(ByteSpan bytes) {
  ChallengeToken token;
  std::copy_n(bytes.begin() + 1, token.size(), token.begin());
  return token;
}

}  // namespace

std::size_t write_body(const Body& body, std::span<std::uint8_t, max_body_bytes> out) {
  out[0] = body.index() + 1;
  const auto write_token = [&](const ChallengeToken& token, std::size_t size) {
    std::fill(std::ranges::copy(token, out.begin() + 1).out, out.begin() + size, 0);
    return size;
  };
  const Overloaded write{
      [&](Hello) { return write_token({}, max_body_bytes); },
      [&](const Challenge& challenge) {
        return write_token(challenge.token, challenge.datagram_bytes - header_bytes - tag_bytes);
      },
      [&](const Response& response) { return write_token(response.token, token_body_bytes); },
      [&](const Data& data) { return write_data(data, out.data()); },
      [](Close) { return std::size_t{1}; }};
  return std::visit(write, body);
}

std::optional<Body> read_body(ByteSpan bytes) {
  const std::size_t size = bytes.size();
  if (size == 0 || size > max_body_bytes) return std::nullopt;
  const auto type = static_cast<BodyType>(bytes[0]);
  if (type == BodyType::data && size >= data_header_bytes) return read_data(bytes);
  if (type == BodyType::hello && size == max_body_bytes) return Hello{};
  if (type == BodyType::challenge && size >= token_body_bytes)
    return Challenge{read_token(bytes), header_bytes + size + tag_bytes};
  if (type == BodyType::response && size == token_body_bytes) return Response{read_token(bytes)};
  if (type == BodyType::close && size == 1) return Close{};
  return std::nullopt;
}

}  // namespace troupe::net::udp

#include <algorithm>
#include <stdexcept>

#include "fuzz/targets.hpp"
#include "net/udp/stream.hpp"

namespace troupe::fuzz {
namespace {

namespace udp = net::udp;

// An input is a list of steps. Each has four bytes, and then a body. They give the ms that pass,
// the hundreds of bytes that the node writes, the datagram's order, and the body's size.
constexpr std::size_t step_head_bytes = 4;

void add_step(Bytes& input, std::uint8_t ms, std::uint8_t hundreds, const udp::Body& body) {
  std::array<std::uint8_t, udp::max_body_bytes> bytes;
  const std::size_t size = udp::write_body(body, bytes);
  input.insert(input.end(), {ms, hundreds, 0, static_cast<std::uint8_t>(size)});
  append(input, ByteSpan(bytes).first(size));
}

std::vector<Bytes> udp_seeds() {
  Bytes input;
  add_step(input, 1, 200, udp::Data{.ack_now = true, .offset = 4, .segment = bytes_of("later")});
  add_step(input, 50, 3, udp::Data{.echo = 1, .received = 1156, .missing = 2000});
  add_step(input, 250, 0, udp::Data{.asks_for_repeats = true, .segment = bytes_of("early")});
  add_step(input, 10, 1, udp::Data{.received = 9000, .offset = 50'000});
  add_step(input, 0, 0, udp::Challenge{.datagram_bytes = 60});
  add_step(input, 0, 0, udp::Response{});
  add_step(input, 0, 0, udp::Close{});
  return {input};
}

void send_all_due(udp::Stream& stream, udp::Time now) {
  std::size_t bytes = 0;
  while (const auto data = stream.next(now)) {
    std::array<std::uint8_t, udp::max_body_bytes> body;
    if (data->segment.size() > udp::max_segment_bytes)
      throw std::logic_error("a piece is too long");
    bytes += udp::write_body(*data, body);
    if (bytes > 3 * udp::max_window_bytes) throw std::logic_error("one datagram caused a flood");
  }
  if (stream.deadline() <= now) throw std::logic_error("the stream would spin");
}

void run_udp(ByteSpan input) {
  udp::Stream stream;
  udp::Time now = udp::Time{} + std::chrono::hours(1);
  Bytes in_order;
  const std::size_t input_size = input.size();
  while (input.size() >= step_head_bytes) {
    const ByteSpan head = input.first(step_head_bytes);
    const ByteSpan rest = input.subspan(step_head_bytes);
    const ByteSpan bytes = rest.first(std::min<std::size_t>(head[3], rest.size()));
    input = rest.subspan(bytes.size());

    now += std::chrono::milliseconds(head[0]);
    stream.write(Bytes(std::size_t{100} * head[1]));
    const auto body = udp::read_body(bytes);
    if (const auto* data = body ? std::get_if<udp::Data>(&*body) : nullptr) {
      stream.receive(*data, static_cast<udp::Arrival>(head[2] % 3), now, in_order);
    } else if (body) {
      stream.on_new_path();
    }
    send_all_due(stream, now);
  }
  if (in_order.size() > input_size) throw std::logic_error("more was read than was sent");
}

}  // namespace

Target udp_target() {
  return {"udp", udp_seeds, run_udp};
}

}  // namespace troupe::fuzz

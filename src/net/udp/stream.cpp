#include "net/udp/stream.hpp"

namespace troupe::net::udp {
namespace {

using namespace std::chrono_literals;

constexpr Duration max_ack_delay = 200ms;
constexpr Duration busy_interval = 75ms;
constexpr Duration repeats_after_loss = 30s;

std::uint16_t wire_time(Time time) {
  return static_cast<std::uint16_t>(time.time_since_epoch() / 1ms);
}

/// The offset nearest to `expected` that has these low 32 bits.
Offset unwrap(std::uint32_t low_bits, Offset expected) {
  return expected + static_cast<std::int32_t>(low_bits - static_cast<std::uint32_t>(expected));
}

}  // namespace

void Stream::receive(const Data& data, Arrival arrival, Time now, Bytes& in_order) {
  const Offset received = unwrap(data.received, sender_.acknowledged());
  if (received > sender_.sent()) return;
  sender_.on_ack(received);
  if (arrival != Arrival::late) apply_feedback(data, now);
  if (arrival == Arrival::after_gap) asks_for_repeats_until_ = now + repeats_after_loss;

  receiver_.receive(unwrap(data.offset, receiver_.received()), data.segment, in_order);
  if (!data.segment.empty()) {
    ack_at_ = std::min(ack_at_, now + max_ack_delay);
    peer_is_busy_until_ = data.ack_now ? now : now + busy_interval;
  }
  // A gap is reported at once, except in reply to an empty datagram that reports a gap too.
  // Otherwise two sides that both miss bytes would answer each other without end.
  const bool reports_gap = receiver_.missing() > 0 && (!data.segment.empty() || data.missing == 0);
  if (data.ack_now || reports_gap) ack_at_ = now;
}

void Stream::apply_feedback(const Data& newest, Time now) {
  peer_clock_lead_ = newest.time - wire_time(now);
  if (newest.echo) {
    const auto sample = static_cast<std::int16_t>(wire_time(now) - *newest.echo);
    sender_.on_round_trip(std::max<int>(sample, 0) * 1ms);
  }
  sender_.set_repeating(newest.asks_for_repeats);
  sender_.on_missing(newest.missing, now);
}

std::optional<Data> Stream::next(Time now) {
  const bool is_busy =
      now < std::max(peer_is_busy_until_, sender_.last_segment_at() + busy_interval);
  std::optional<Sender::Segment> segment = sender_.next(now, is_busy);
  if (!segment && now < ack_at_) return std::nullopt;
  if (!segment) segment = sender_.filler(now);
  ack_at_ = Time::max();

  Data data{.ack_now = segment->ack_now,
            .asks_for_repeats = now < asks_for_repeats_until_,
            .time = wire_time(now),
            .received = static_cast<std::uint32_t>(receiver_.received()),
            .missing = static_cast<std::uint16_t>(receiver_.missing()),
            .offset = static_cast<std::uint32_t>(segment->offset),
            .segment = segment->bytes};
  if (peer_clock_lead_) data.echo = data.time + *peer_clock_lead_;
  return data;
}

}  // namespace troupe::net::udp

#pragma once

#include "net/udp/congestion.hpp"

namespace troupe::net::udp {

/// Keeps the outgoing stream's bytes until they are acknowledged, and decides which to send when.
class Sender {
 public:
  struct Segment {
    Offset offset = 0;
    ByteSpan bytes;  ///< Valid until the next `write` or `on_ack`.
    bool ack_now = false;
  };

  void write(ByteSpan bytes);

  Offset acknowledged() const { return acknowledged_; }
  Offset sent() const { return sent_; }
  Offset written() const { return buffer_offset_ + std::ssize(buffer_); }

  /// The other side has received all bytes before this offset, which must not be beyond `sent()`.
  void on_ack(Offset received);
  /// The other side reports that `count` bytes after the acknowledged ones have not arrived.
  void on_missing(Offset count, Time now);
  void on_round_trip(Duration sample) { round_trip_.add_sample(sample); }
  /// While this is on, each segment is sent twice.
  void set_repeating(bool is_on) { is_repeating_ = is_on; }
  /// The other side has a new address. What was sent to the old one is probably lost, and the
  /// capacity of the new path is unknown.
  void on_new_path();

  /// The segment to send now, if there is one. A new segment asks for an immediate acknowledgement,
  /// unless `is_ack_expected` says that one will come soon anyway.
  std::optional<Segment> next(Time now, bool is_ack_expected);
  /// The segment for a datagram that must be sent although no new bytes are due. It is a repeat, or
  /// empty.
  Segment filler(Time now) { return send_new(0, now, false); }

  /// When `next` will have something, if nothing is written or received until then.
  Time deadline() const;
  Time last_segment_at() const { return last_segment_at_; }

 private:
  Segment send_new(Offset size, Time now, bool ack_now);
  Segment send(Offset from, Offset to, Time now, bool ack_now);
  Time timeout_at() const;
  Time repeat_at() const;

  Bytes buffer_;
  Offset buffer_offset_ = 0;
  Offset acknowledged_ = 0;
  Offset sent_ = 0;
  Offset sent_once_from_ = 0;  ///< The bytes from here to `sent_` have not been repeated yet.

  // The bytes that were last reported missing. Those before `resend_from_` have been sent again.
  Offset resend_from_ = 0;
  Offset resend_to_ = 0;
  Time resent_at_;

  Time last_segment_at_;
  RoundTrip round_trip_;
  CongestionWindow window_;
  std::uint8_t timeouts_ = 0;        ///< How many timeouts have come in a row.
  std::uint8_t failed_resends_ = 0;  ///< How often the bytes before `resend_to_` were lost again.
  bool has_asked_for_ack_ = false;
  bool is_repeating_ = false;
};

}  // namespace troupe::net::udp

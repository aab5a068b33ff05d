#pragma once

#include "net/udp/congestion.hpp"

namespace troupe::net::udp {

/// Keeps a stream's bytes until they are acknowledged, and decides which to send when.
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

  /// `received` is at most `sent()`.
  void on_ack(Offset received);
  /// So many bytes after the acknowledged ones have not arrived.
  void on_missing(Offset count, Time now);
  void on_round_trip(Duration sample) { round_trip_.add_sample(sample); }
  /// While this is on, each piece is sent twice.
  void set_repeating(bool is_on) { is_repeating_ = is_on; }
  /// What was sent to the old address is probably lost, and nothing is known of the new path.
  void on_new_path();

  /// The piece that is due now, if there is one. A new piece asks for an acknowledgement unless
  /// one is `expected` anyway.
  std::optional<Segment> next(Time now, bool is_ack_expected);
  /// The piece for a datagram that is sent anyway: a repeat, or an empty one.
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
  Offset sent_once_from_ = 0;  ///< Where the bytes begin that are still to be repeated.

  // The bytes that were last reported missing. Those before `resend_from_` have been sent again.
  Offset resend_from_ = 0;
  Offset resend_to_ = 0;
  Time resent_at_;

  Time last_segment_at_;
  RoundTrip round_trip_;
  CongestionWindow window_;
  std::uint8_t timeouts_ = 0;        ///< In a row.
  std::uint8_t failed_resends_ = 0;  ///< Of the bytes before `resend_to_`.
  bool has_asked_for_ack_ = false;
  bool is_repeating_ = false;
};

}  // namespace troupe::net::udp

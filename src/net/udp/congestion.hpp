#pragma once

#include <algorithm>
#include <chrono>

#include "net/udp/datagram.hpp"

namespace troupe::net::udp {

using Time = std::chrono::steady_clock::time_point;
using Duration = Time::duration;

/// A position in a stream, in bytes. Unlike the offsets on the wire, it does not wrap around.
using Offset = std::int64_t;

/// Estimates the round-trip time as RFC 6298 does.
class RoundTrip {
 public:
  void add_sample(Duration sample) {
    variation_ =
        has_sample_ ? (3 * variation_ + std::chrono::abs(smoothed_ - sample)) / 4 : sample / 2;
    smoothed_ = has_sample_ ? (7 * smoothed_ + sample) / 8 : sample;
    has_sample_ = true;
  }

  /// How long to wait for an acknowledgement that was asked for.
  Duration timeout() const {
    return smoothed_ + std::max<Duration>(4 * variation_, std::chrono::milliseconds(20));
  }

 private:
  Duration smoothed_ = std::chrono::milliseconds(100);
  Duration variation_ = std::chrono::milliseconds(50);
  bool has_sample_ = false;
};

/// How many bytes may be unacknowledged. It grows and shrinks as the window of TCP's NewReno does.
class CongestionWindow {
 public:
  Offset size() const { return size_; }

  /// An acknowledgement has advanced from the offset `before` to `after`. `sent` is the end of all
  /// that was sent. The window grows only if at least half of it was in use.
  void on_ack(Offset before, Offset after, Offset sent) {
    if (before < recovery_end_ || 2 * (sent - before) < size_) return;
    const Offset count = after - before;
    const bool has_seen_loss = recovery_end_ > 0;
    size_ += has_seen_loss ? count * Offset{max_segment_bytes} / size_ : count;
    size_ = std::min(size_, Offset{max_window_bytes});
  }

  /// The byte at the offset `lost` is reported missing. `sent` is the end of all that was sent.
  void on_loss(Offset lost, Offset sent) {
    if (lost < recovery_end_) return;
    size_ = std::max(size_ / 2, min_size);
    recovery_end_ = sent;
  }

  void collapse() { size_ = min_size; }

 private:
  static constexpr Offset min_size = 4800;

  Offset size_ = 12'000;
  Offset recovery_end_ = 0;  ///< The window has already been halved for losses before this offset.
};

}  // namespace troupe::net::udp

#pragma once

#include <algorithm>
#include <chrono>

#include "net/udp/datagram.hpp"

namespace troupe::net::udp {

using Time = std::chrono::steady_clock::time_point;
using Duration = Time::duration;

/// A count of a stream's bytes. Unlike those on the wire, it does not wrap.
using Offset = std::int64_t;

/// The smoothed round trip of RFC 6298.
class RoundTrip {
 public:
  void add_sample(Duration sample) {
    variation_ =
        has_sample_ ? (3 * variation_ + std::chrono::abs(smoothed_ - sample)) / 4 : sample / 2;
    smoothed_ = has_sample_ ? (7 * smoothed_ + sample) / 8 : sample;
    has_sample_ = true;
  }

  /// How long an acknowledgement that was asked for may take.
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

  /// The acknowledged bytes have grown from `before` to `after`, of `sent` in all.
  void on_ack(Offset before, Offset after, Offset sent) {
    if (before < recovery_end_ || 2 * (sent - before) < size_) return;
    const Offset count = after - before;
    const bool has_seen_loss = recovery_end_ > 0;
    size_ += has_seen_loss ? count * Offset{max_segment_bytes} / size_ : count;
    size_ = std::min(size_, Offset{max_window_bytes});
  }

  /// The byte at `lost` is missing.
  void on_loss(Offset lost, Offset sent) {
    if (lost < recovery_end_) return;
    size_ = std::max(size_ / 2, least);
    recovery_end_ = sent;
  }

  void collapse() { size_ = least; }

 private:
  static constexpr Offset least = 4800;

  Offset size_ = 12'000;
  Offset recovery_end_ = 0;  ///< Losses before this have halved the window already.
};

}  // namespace troupe::net::udp

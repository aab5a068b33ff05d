#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "bots/clock.hpp"
#include "core/bytes.hpp"

namespace troupe::bots {

/// A login's inputs, from when they are made until they are acknowledged. It lets them out no
/// faster than a gateway allows.
class Outbox {
 public:
  // A gateway cuts off a client at 256 unacknowledged inputs, and at 100 messages a second with
  // a burst of 300. The margin is for requests, and for a network that bunches messages.
  static constexpr std::size_t max_in_flight = 200;
  static constexpr double per_second = 80;
  static constexpr double burst = 100;
  static constexpr std::size_t capacity = 512;

  bool full() const { return inputs_.size() >= capacity; }
  std::size_t size() const { return inputs_.size(); }
  std::uint32_t next_number() const { return last_number_ + 1; }

  /// Takes the encoded input of `next_number()`, and returns that number.
  std::uint32_t add(Bytes input);

  /// Sends, in order, the inputs that may go now.
  void release(auto send) {
    for (; in_flight_ < std::min(inputs_.size(), max_in_flight) && allowance_ >= 1; --allowance_) {
      send(ByteSpan(inputs_[in_flight_++]));
    }
  }

  void acknowledge(std::uint32_t number);
  void pass_time(Span elapsed);

  /// The connection is lost: everything must be sent again.
  void rewind() { in_flight_ = 0; }

  /// The room is left, which voids its inputs.
  void clear() { acknowledge(last_number_); }

 private:
  std::vector<Bytes> inputs_;
  std::size_t in_flight_ = 0;
  std::uint32_t last_number_ = 0;
  double allowance_ = burst;
};

}  // namespace troupe::bots

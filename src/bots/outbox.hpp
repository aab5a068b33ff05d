#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <vector>

#include "bots/clock.hpp"
#include "troupe/core.hpp"

namespace troupe::bots {

/// What becomes of the inputs that a room lacks when the player is seated in it again.
struct Recovery {
  /// They were acknowledged, and a crash undid them. They are sent again.
  std::vector<std::uint32_t> repeated;
  /// How many others a crash undid, which cannot be sent again.
  std::size_t lost = 0;
  /// They had no result yet, and must not be sent again.
  std::vector<std::uint32_t> cancelled;
};

/// The inputs of one stay in a room: those that await an acknowledgement, and before them a tail
/// of acknowledged ones, which a crash may undo. It lets them out no faster than a gateway allows.
class Outbox {
 public:
  // A gateway cuts off a client at 1,024 unacknowledged inputs, and at 100 messages a second with
  // a burst of 300. The margin is for requests, and for a network that bunches messages.
  static constexpr std::size_t max_in_flight = 200;
  static constexpr double per_second = 80;
  static constexpr double burst = 100;
  static constexpr std::size_t capacity = 512;
  /// Over 3 s of inputs at the highest rate.
  static constexpr std::size_t max_tail = 256;

  bool full() const { return size() >= capacity; }
  /// How many the room has yet to acknowledge.
  std::size_t size() const { return inputs_.size() - tail_size_; }
  std::uint32_t next_number() const { return last_number_ + 1; }

  /// Takes the encoded input of `next_number()`, and returns that number.
  std::uint32_t add(Bytes message, bool is_chat);

  /// Sends, in order, the inputs that may go now to a room in this epoch.
  void release(std::uint32_t epoch, auto send) {
    for (; in_flight_ < std::min(size(), max_in_flight) && allowance_ >= 1; --allowance_) {
      Input& input = inputs_[tail_size_ + in_flight_++];
      if (input.first_epoch == 0) input.first_epoch = epoch;
      send(ByteSpan(input.message));
    }
  }

  void acknowledge(std::uint32_t number);
  /// Notes a refusal. Returns false if the input has had a result already.
  bool refuse(std::uint32_t number);
  void pass_time(TimeSpan elapsed);

  /// The connection is lost, and with it all that was in flight.
  void lose_connection() { in_flight_ = 0; }

  /// Takes the acknowledgement that follows `joined`, which can be lower than an earlier one.
  Recovery recover(std::uint32_t acknowledged, std::uint32_t rewound_epoch);

  /// The stay is over, which voids its inputs.
  void clear();

 private:
  struct Input {
    Bytes message;
    std::uint32_t number = 0;
    std::uint32_t first_epoch = 0;  // 0 until it is sent.
    bool is_chat = false;
    bool is_refused = false;
  };

  std::deque<Input> inputs_;  // The tail, then those in flight, then those still to send.
  std::size_t tail_size_ = 0;
  std::size_t in_flight_ = 0;
  std::uint32_t last_number_ = 0;
  std::uint32_t highest_acknowledged_ = 0;
  std::uint32_t reported_through_ = 0;  // A result for a number up to this one is a repeat.
  // The inputs after the first number and up to the second have fallen off the tail.
  std::uint32_t forgotten_after_ = 0;
  std::uint32_t forgotten_through_ = 0;
  double allowance_ = burst;
};

}  // namespace troupe::bots

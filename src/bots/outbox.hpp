#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>

#include "bots/clock.hpp"
#include "troupe/client.hpp"
#include "troupe/core.hpp"

namespace troupe::bots {

/// The inputs of one visit to a room. It keeps each input until the room acknowledges it, and then
/// keeps a history, because a crash can undo acknowledged inputs. It sends no faster than a gateway
/// allows.
class Outbox {
 public:
  enum class InputType : std::uint8_t { game, chat, message };

  // By default, a gateway disconnects a client that has 1,024 unacknowledged inputs, or sends more
  // than 100 messages a second after a burst of 300. These limits are lower, to leave room for
  // requests and for a network that delivers several messages at once.
  static constexpr std::size_t max_in_flight = 200;
  static constexpr double per_second = 80;
  static constexpr double burst = 100;
  static constexpr std::size_t capacity = 512;
  /// How many acknowledged inputs are kept. That is over 3 s of inputs at the highest rate.
  static constexpr std::size_t max_history = 256;

  bool full() const { return size() >= capacity; }
  /// How many inputs the room has not acknowledged yet.
  std::size_t size() const { return inputs_.size() - history_size_; }
  std::uint32_t next_number() const { return last_number_ + 1; }

  /// Queues an input that was encoded with `next_number()`, and returns that sequence number.
  std::uint32_t add(Bytes message, InputType type);

  /// Sends the waiting inputs in order, as far as the limits allow, to a room in this epoch.
  void send_due(std::uint32_t epoch, auto send) {
    while (in_flight_ < std::min(size(), max_in_flight) && tokens_ >= 1) {
      Input& input = inputs_[history_size_ + in_flight_++];
      tokens_ -= cost_of(input);
      if (input.first_epoch == 0) input.first_epoch = epoch;
      send(ByteSpan(input.message));
    }
  }

  void acknowledge(std::uint32_t number);
  /// Records a refusal. Returns false if the input has had a result already.
  bool refuse(std::uint32_t number);
  /// Refills the rate limit.
  void pass_time(TimeSpan elapsed);

  /// The inputs in flight were lost with the connection, so they count as unsent again.
  void lose_connection() { in_flight_ = 0; }

  /// Handles the `ack` that follows `joined`. After a crash, it can be lower than an earlier `ack`.
  Recovery recover(std::uint32_t acknowledged, std::uint32_t rewound_epoch);

  /// Forgets all inputs, because the visit is over.
  void clear();

 private:
  struct Input {
    Bytes message;
    std::uint32_t number = 0;
    std::uint32_t first_epoch = 0;  // The room's epoch when the input was first sent, or 0.
    InputType type = InputType::game;
    bool is_refused = false;
  };

  /// How many messages the input counts as against a gateway's rate limit.
  static double cost_of(const Input& input);

  std::deque<Input> inputs_;  // The history, then the inputs in flight, then the unsent ones.
  std::size_t history_size_ = 0;
  std::size_t in_flight_ = 0;
  std::uint32_t last_number_ = 0;
  std::uint32_t highest_acknowledged_ = 0;
  std::uint32_t reported_through_ = 0;  // Inputs up to here have had their result.
  // The inputs after the first of these numbers, up to the second, were dropped from the history.
  std::uint32_t forgotten_after_ = 0;
  std::uint32_t forgotten_through_ = 0;
  double tokens_ = burst;
};

}  // namespace troupe::bots

#pragma once

#include <bitset>
#include <cstdint>
#include <optional>
#include <vector>

#include "bots/outbox.hpp"
#include "bots/stats.hpp"

namespace troupe::bots {

/// Follows the inputs of one visit to their acknowledgements, to measure latency and to find inputs
/// that were lost or repeated.
///
/// A cast or a deployment is *traceable*: before its acknowledgement, the player sees exactly one
/// result, which is its event or its refusal. Fewer results than inputs mean losses, and more mean
/// repeats. An input is also lost if it is never acknowledged. An input that a crash undid is
/// followed a second time, and is lost if it cannot be sent again.
class InputTracker {
 public:
  explicit InputTracker(RunStats& stats) : stats_(stats) {}

  /// The input's first result is added to `counts`, unless that is null.
  void on_sent(std::uint32_t number, Time due, bool traceable, ActionCounts* counts);
  void on_refusal(std::uint32_t number, const char* reason = "");
  void on_ack(std::uint32_t number, Time now);

  void on_recovery(const Recovery& recovery);

  /// A tick that brings a scene has a snapshot instead of its events, so the inputs that it
  /// acknowledges cannot be checked.
  void on_scene() { sees_events_ = false; }
  void on_frame(std::uint64_t own_events);

  /// Counts the waiting inputs as lost, because they will never be acknowledged.
  void give_up(Time now);

  bool empty() const { return waiting_.empty(); }

 private:
  struct Waiting {
    std::uint32_t number;
    std::optional<Time> due;  // Empty for a repeat, which gives no sample of latency.
    bool may_lack_result = false;
    ActionCounts* counts = nullptr;
  };

  static constexpr std::size_t max_remembered = 1024;
  static_assert(max_remembered >= Outbox::capacity + Outbox::max_history);

  bool is_traceable(std::uint32_t number) const { return traceable_[number % max_remembered]; }

  RunStats& stats_;
  std::vector<Waiting> waiting_;
  std::bitset<max_remembered> traceable_;
  // Up to this sequence number, a gateway may withhold the refusal of a repeated input. It is the
  // last input that the gateway has refused, or that the room had at the last `joined`.
  std::uint32_t refused_through_ = 0;
  std::uint64_t results_ = 0;
  bool sees_events_ = false;
};

}  // namespace troupe::bots

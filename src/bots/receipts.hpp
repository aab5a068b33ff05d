#pragma once

#include <bitset>
#include <cstdint>
#include <optional>
#include <vector>

#include "bots/outbox.hpp"
#include "bots/tally.hpp"

namespace troupe::bots {

/// Follows the inputs of one stay to their acknowledgements, for latency, losses and repeats.
///
/// A cast or a deployment is *traceable*: before its acknowledgement the player sees exactly one
/// result, its event or its refusal. Fewer results than inputs are losses, and more are repeats.
/// An input is also lost if it is never acknowledged. One that a crash undid is followed a second
/// time, and is lost if it cannot be sent again.
class Receipts {
 public:
  explicit Receipts(Tally& tally) : tally_(tally) {}

  /// The input's first result is added to `counts`, unless that is null.
  void sent(std::uint32_t number, Time due, bool traceable, ActionCounts* counts);
  void refused(std::uint32_t number, const char* reason = "");
  void acknowledged(std::uint32_t number, Time now);

  void recover(const Recovery& recovery);

  /// A tick that brings a scene has a snapshot in place of its events, so its acknowledgement is
  /// not judged. The next frame is of a later tick.
  void saw_scene() { in_sight_ = false; }
  void saw_frame(std::uint64_t own_events);

  /// The inputs that are left will never be acknowledged.
  void give_up(Time now);

  bool empty() const { return waiting_.empty(); }

 private:
  struct Waiting {
    std::uint32_t number;
    std::optional<Time> due;  // None the second time, which is no sample of latency.
    bool may_be_silent = false;
    ActionCounts* counts = nullptr;
  };

  static constexpr std::size_t remembered = 1024;
  static_assert(remembered >= Outbox::capacity + Outbox::max_tail);

  bool is_traceable(std::uint32_t number) const { return traceable_[number % remembered]; }

  Tally& tally_;
  std::vector<Waiting> waiting_;
  std::bitset<remembered> traceable_;
  // A gateway passes on no refusal of a repeated input up to the last number that it has refused,
  // or that the room had when the player was seated.
  std::uint32_t refused_through_ = 0;
  std::uint64_t results_ = 0;
  bool in_sight_ = false;
};

}  // namespace troupe::bots

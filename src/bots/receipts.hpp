#pragma once

#include <cstdint>
#include <vector>

#include "bots/tally.hpp"

namespace troupe::bots {

/// Follows the inputs of one stay to their acknowledgements, for latency, losses and repeats.
///
/// A cast or a deployment is *traceable*: before its acknowledgement the player sees exactly one
/// result, its event or its refusal. Fewer results than inputs are losses, and more are repeats.
/// An input is also lost if it is never acknowledged, or if a later acknowledgement goes back on
/// it.
class Receipts {
 public:
  explicit Receipts(Tally& tally) : tally_(tally) {}

  void sent(std::uint32_t number, Time due, bool traceable);
  void refused(std::uint32_t number);
  void saw_own_events(std::uint64_t count) { results_ += count; }
  void acknowledged(std::uint32_t number, Time now);

  /// The view starts anew, so the next acknowledgement may cover results that were never seen.
  void lose_sight() { in_sight_ = false; }

  /// The inputs that are left will never be acknowledged.
  void give_up(Time now);

  bool empty() const { return waiting_.empty(); }

 private:
  struct Waiting {
    std::uint32_t number;
    bool traceable;
    Time due;
  };

  Tally& tally_;
  std::vector<Waiting> waiting_;
  std::uint32_t before_stay_ = 0;  // The last number that is not of this stay.
  std::uint32_t acknowledged_ = 0;
  std::uint64_t results_ = 0;
  bool has_sent_ = false;
  bool in_sight_ = false;
};

}  // namespace troupe::bots

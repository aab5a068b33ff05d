#pragma once

#include <cstdint>
#include <vector>

#include "bots/tactics.hpp"

namespace troupe::bots {

/// Sends a workload's messages and calls in one stay, and counts their results.
class Messenger {
 public:
  /// A call that is due while so many await their answers is not sent. A gateway would refuse it.
  static constexpr std::size_t max_pending_calls = 32;

  Messenger(const Tactics::Means& means, const ScriptMirror& mirror)
      : means_(means), mirror_(mirror) {}

  /// Does a `send` or a `call` for the `count`th time, from 0. Returns what the client did, or
  /// nothing if the action's value names something that the mirror does not have.
  std::optional<std::uint32_t> perform(const Action& action, int count, Time due,
                                       ActionCounts& counts);

  void see(const Answer& answer, Time now);

  bool awaits_calls() const { return !calls_.empty(); }

 private:
  struct Pending {
    std::uint32_t number;
    Time due;
    ActionCounts* counts;
  };

  Tactics::Means means_;
  const ScriptMirror& mirror_;
  std::vector<Pending> messages_;
  std::vector<Pending> calls_;
};

}  // namespace troupe::bots

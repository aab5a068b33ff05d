#pragma once

#include <cstdint>
#include <vector>

#include "bots/controller.hpp"

namespace troupe::bots {

/// Performs a workload's `send` and `call` actions during one visit, and counts their results.
class ScriptActions {
 public:
  /// A call that is due while this many are unanswered is not sent, since a gateway would refuse
  /// it.
  static constexpr std::size_t max_pending_calls = 32;

  ScriptActions(const BotContext& context, const ScriptMirror& mirror)
      : context_(context), mirror_(mirror) {}

  /// Performs the action, which has been performed `count` times before. Returns the number of the
  /// input or request, or 0 if the client could not take it. Returns nothing if the action's value
  /// names a path that the mirror does not have.
  std::optional<std::uint32_t> perform(const Action& action, int count, Time due,
                                       ActionCounts& counts);

  void on_answer(const Answer& answer, Time now);

  bool awaits_calls() const { return !calls_.empty(); }

 private:
  struct Pending {
    std::uint32_t number;
    Time due;
    ActionCounts* counts;
  };

  BotContext context_;
  const ScriptMirror& mirror_;
  std::vector<Pending> messages_;
  std::vector<Pending> calls_;
};

}  // namespace troupe::bots

#include "bots/receipts.hpp"

#include <algorithm>
#include <utility>

namespace troupe::bots {

void Receipts::sent(std::uint32_t number, Time due, bool traceable) {
  if (!std::exchange(has_sent_, true)) before_stay_ = acknowledged_ = number - 1;
  waiting_.push_back({number, traceable, due});
  ++tally_.traffic.inputs;
}

void Receipts::refused(std::uint32_t number) {
  const auto input = std::ranges::find(waiting_, number, &Waiting::number);
  if (input != waiting_.end() && input->traceable) ++results_;
}

void Receipts::acknowledged(std::uint32_t number, Time now) {
  if (has_sent_) {
    const std::uint32_t reached = std::max(number, before_stay_);
    tally_.outcomes.lost_inputs += acknowledged_ - std::min(reached, acknowledged_);
    acknowledged_ = reached;
  }

  std::uint64_t expected = 0;
  std::erase_if(waiting_, [&](const Waiting& input) {
    if (input.number > number) return false;
    tally_.traffic.latency.record(now - input.due);
    expected += input.traceable ? 1 : 0;
    return true;
  });

  const std::uint64_t seen = std::exchange(results_, 0);
  if (!std::exchange(in_sight_, true)) return;
  tally_.outcomes.lost_inputs += expected - std::min(seen, expected);
  tally_.outcomes.repeated_inputs += seen - std::min(seen, expected);
}

void Receipts::give_up(Time now) {
  for (const Waiting& input : waiting_) tally_.traffic.latency.record(now - input.due);
  tally_.outcomes.lost_inputs += waiting_.size();
  waiting_.clear();
}

}  // namespace troupe::bots

#include "bots/receipts.hpp"

#include <algorithm>
#include <utility>

namespace troupe::bots {

void Receipts::sent(std::uint32_t number, Time due, bool traceable, ActionCounts* counts) {
  waiting_.push_back({.number = number, .due = due, .counts = counts});
  traceable_[number % remembered] = traceable;
  ++tally_.traffic.inputs;
}

void Receipts::refused(std::uint32_t number, const char* reason) {
  refused_through_ = std::max(refused_through_, number);
  const auto input = std::ranges::find(waiting_, number, &Waiting::number);
  if (input == waiting_.end()) return;
  if (is_traceable(number)) ++results_;
  if (ActionCounts* counts = std::exchange(input->counts, nullptr)) ++counts->refusals[reason];
}

void Receipts::saw_frame(std::uint64_t own_events) {
  in_sight_ = true;
  results_ += own_events;
}

void Receipts::acknowledged(std::uint32_t number, Time now) {
  std::uint64_t fewest = 0;
  std::uint64_t most = 0;
  std::erase_if(waiting_, [&](const Waiting& input) {
    if (input.number > number) return false;
    if (input.due) tally_.traffic.latency.record(now - *input.due);
    if (input.counts != nullptr) ++input.counts->accepted;
    most += is_traceable(input.number) ? 1 : 0;
    fewest += is_traceable(input.number) && !input.may_be_silent ? 1 : 0;
    return true;
  });

  const std::uint64_t seen = std::exchange(results_, 0);
  if (!std::exchange(in_sight_, true)) {
    refused_through_ = std::max(refused_through_, number);
    return;
  }
  tally_.outcomes.lost_inputs += fewest - std::min(seen, fewest);
  tally_.outcomes.repeated_inputs += seen - std::min(seen, most);
}

void Receipts::recover(const Recovery& recovery) {
  // Repeats from an earlier recovery that the room still lacks are in this one too.
  std::erase_if(waiting_, [&](const Waiting& input) {
    return !input.due || std::ranges::binary_search(recovery.cancelled, input.number);
  });
  for (const std::uint32_t number : recovery.repeated) {
    waiting_.push_back({number, std::nullopt, number <= refused_through_});
  }
  tally_.outcomes.recovered_inputs += recovery.repeated.size();
  tally_.outcomes.lost_inputs += recovery.lost + recovery.cancelled.size();
}

void Receipts::give_up(Time now) {
  for (const Waiting& input : waiting_) {
    if (input.due) tally_.traffic.latency.record(now - *input.due);
  }
  tally_.outcomes.lost_inputs += waiting_.size();
  waiting_.clear();
}

}  // namespace troupe::bots

#include "bots/input_tracker.hpp"

#include <algorithm>
#include <utility>

namespace troupe::bots {

void InputTracker::on_sent(std::uint32_t number, Time due, bool traceable, ActionCounts* counts) {
  waiting_.push_back({.number = number, .due = due, .counts = counts});
  traceable_[number % max_remembered] = traceable;
  ++stats_.traffic.inputs;
}

void InputTracker::on_refusal(std::uint32_t number, const char* reason) {
  refused_through_ = std::max(refused_through_, number);
  const auto input = std::ranges::find(waiting_, number, &Waiting::number);
  if (input == waiting_.end()) return;
  if (is_traceable(number)) ++results_;
  if (ActionCounts* counts = std::exchange(input->counts, nullptr)) ++counts->refusals[reason];
}

void InputTracker::on_frame(std::uint64_t own_events) {
  sees_events_ = true;
  results_ += own_events;
}

void InputTracker::on_ack(std::uint32_t number, Time now) {
  std::uint64_t fewest = 0;
  std::uint64_t most = 0;
  std::erase_if(waiting_, [&](const Waiting& input) {
    if (input.number > number) return false;
    if (input.due) stats_.traffic.latency.record(now - *input.due);
    if (input.counts != nullptr) ++input.counts->accepted;
    most += is_traceable(input.number) ? 1 : 0;
    fewest += is_traceable(input.number) && !input.may_lack_result ? 1 : 0;
    return true;
  });

  const std::uint64_t seen = std::exchange(results_, 0);
  if (!std::exchange(sees_events_, true)) {
    refused_through_ = std::max(refused_through_, number);
    return;
  }
  stats_.outcomes.lost_inputs += fewest - std::min(seen, fewest);
  stats_.outcomes.repeated_inputs += seen - std::min(seen, most);
}

void InputTracker::on_recovery(const Recovery& recovery) {
  for (Waiting& input : waiting_) {
    if (input.counts != nullptr && std::ranges::binary_search(recovery.unknown, input.number))
      ++std::exchange(input.counts, nullptr)->refusals[Answer::lost];
  }
  // Repeats from an earlier recovery that the room still lacks are in this one too.
  std::erase_if(waiting_, [&](const Waiting& input) {
    return !input.due || std::ranges::binary_search(recovery.cancelled, input.number);
  });
  for (const std::uint32_t number : recovery.repeated) {
    waiting_.push_back({number, std::nullopt, number <= refused_through_});
  }
  stats_.outcomes.recovered_inputs += recovery.repeated.size();
  stats_.outcomes.lost_inputs += recovery.lost + recovery.cancelled.size();
}

void InputTracker::give_up(Time now) {
  for (const Waiting& input : waiting_) {
    if (input.due) stats_.traffic.latency.record(now - *input.due);
  }
  stats_.outcomes.lost_inputs += waiting_.size();
  waiting_.clear();
}

}  // namespace troupe::bots

#include "bots/outbox.hpp"

#include <cmath>
#include <iterator>
#include <utility>

#include "core/invariant.hpp"

namespace troupe::bots {

std::uint32_t Outbox::add(Bytes message, InputType type) {
  check_invariant(!full(), "an input is added only to an outbox that has room");
  inputs_.push_back({.message = std::move(message), .number = ++last_number_, .type = type});
  return last_number_;
}

double Outbox::cost_of(const Input& input) {
  if (input.type == InputType::chat) return 1;
  // A gateway counts only the body, and allows twice as much for a message to the script.
  constexpr double envelope_bytes = 60;
  const double bytes_per_message = input.type == InputType::message ? 128 : 64;
  const double body_bytes = static_cast<double>(input.message.size()) - envelope_bytes;
  return std::max(1.0, std::ceil(body_bytes / bytes_per_message));
}

void Outbox::acknowledge(std::uint32_t number) {
  for (; size() > 0 && inputs_[history_size_].number <= number; ++history_size_) {
    highest_acknowledged_ = std::max(highest_acknowledged_, inputs_[history_size_].number);
    if (in_flight_ > 0) --in_flight_;
  }
  for (; history_size_ > max_history; --history_size_) {
    forgotten_through_ = inputs_.front().number;
    inputs_.pop_front();
  }
}

bool Outbox::refuse(std::uint32_t number) {
  if (number <= reported_through_) return false;
  const auto input = std::ranges::lower_bound(inputs_, number, {}, &Input::number);
  if (input == inputs_.end() || input->number != number) return true;
  return !std::exchange(input->is_refused, true);
}

void Outbox::pass_time(TimeSpan elapsed) {
  tokens_ = std::min(burst, tokens_ + per_second * to_seconds(elapsed));
}

Recovery Outbox::recover(std::uint32_t acknowledged, std::uint32_t rewound_epoch) {
  Recovery recovery;
  if (const auto kept = std::max(acknowledged, forgotten_after_); kept < forgotten_through_) {
    recovery.lost = forgotten_through_ - kept;
    forgotten_through_ = kept;
    forgotten_after_ = kept;
  }
  for (std::size_t i = history_size_; i < inputs_.size(); ++i) {
    const Input& input = inputs_[i];
    const bool has_result = input.is_refused || input.number <= highest_acknowledged_;
    if (input.number <= acknowledged && !has_result) recovery.unknown.push_back(input.number);
  }
  if (acknowledged < highest_acknowledged_) {
    reported_through_ = std::max(reported_through_, highest_acknowledged_);
    history_size_ = in_flight_ = 0;
  }
  acknowledge(acknowledged);

  std::deque<Input> to_send;
  for (std::size_t i = history_size_; i < inputs_.size(); ++i) {
    Input& input = inputs_[i];
    const bool is_undone = input.number <= highest_acknowledged_;
    // Others have read an undone chat line, and another gateway might pass on a refused one.
    if (input.type == InputType::chat && (is_undone || input.is_refused)) continue;
    if (input.first_epoch == 0 || input.first_epoch >= rewound_epoch) {
      if (is_undone) recovery.repeated.push_back(input.number);
      to_send.push_back(std::move(input));
    } else if (is_undone) {
      ++recovery.lost;
    } else {
      if (!input.is_refused) recovery.cancelled.push_back(input.number);
      reported_through_ = input.number;
    }
  }
  if (to_send.size() != size()) in_flight_ = 0;
  inputs_.resize(history_size_);
  std::ranges::move(to_send, std::back_inserter(inputs_));
  return recovery;
}

void Outbox::clear() {
  inputs_.clear();
  history_size_ = in_flight_ = 0;
  highest_acknowledged_ = 0;
  forgotten_after_ = forgotten_through_ = last_number_;
}

}  // namespace troupe::bots

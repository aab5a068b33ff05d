#include "bots/outbox.hpp"

namespace troupe::bots {

std::uint32_t Outbox::add(Bytes input) {
  inputs_.push_back(std::move(input));
  return ++last_number_;
}

void Outbox::acknowledge(std::uint32_t number) {
  const std::size_t left = last_number_ - std::min(number, last_number_);
  if (left >= inputs_.size()) return;
  const std::size_t taken = inputs_.size() - left;
  inputs_.erase(inputs_.begin(), inputs_.begin() + taken);
  in_flight_ -= std::min(in_flight_, taken);
}

void Outbox::pass_time(Span elapsed) {
  allowance_ = std::min(burst, allowance_ + per_second * seconds_of(elapsed));
}

}  // namespace troupe::bots

#include "bots/tally.hpp"

#include <algorithm>

namespace troupe::bots {

Traffic& Traffic::operator+=(const Traffic& other) {
  for (const auto& [name, member] : flow_counters) this->*member += other.*member;
  for (const auto& [name, member] : event_counters) this->*member += other.*member;
  longest_gap = std::max(longest_gap, other.longest_gap);
  latency += other.latency;
  lag += other.lag;
  return *this;
}

std::uint64_t Outcomes::error_count() const {
  std::uint64_t sum = 0;
  for (const auto& [reason, count] : errors) sum += count;
  return sum;
}

Outcomes& Outcomes::operator+=(const Outcomes& other) {
  for (const auto& [name, member] : outcome_counters) this->*member += other.*member;
  for (const auto& [reason, count] : other.refusals) refusals[reason] += count;
  for (const auto& [reason, count] : other.errors) errors[reason] += count;
  return *this;
}

}  // namespace troupe::bots

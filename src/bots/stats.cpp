#include "bots/stats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

namespace troupe::bots {

std::string list_of(const CountsByName& counts) {
  std::vector<std::string> items;
  for (const auto& [name, count] : counts) items.push_back(fmt::format("{} {}", count, name));
  return items.empty() ? "none" : fmt::format("{}", fmt::join(items, ", "));
}

Traffic& Traffic::operator+=(const Traffic& other) {
  for (const auto& [name, member] : flow_counters) this->*member += other.*member;
  for (const auto& [name, member] : event_counters) this->*member += other.*member;
  stalls += other.stalls;
  longest_gap = std::max(longest_gap, other.longest_gap);
  latency += other.latency;
  call_latency += other.call_latency;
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
  for (const auto& [label, theirs] : other.actions) {
    ActionCounts& ours = actions[label];
    ours.sent += theirs.sent;
    ours.accepted += theirs.accepted;
    for (const auto& [reason, count] : theirs.refusals) ours.refusals[reason] += count;
  }
  return *this;
}

}  // namespace troupe::bots

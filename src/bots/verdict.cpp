#include "bots/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "troupe/client.hpp"
#include "troupe/reason.hpp"

namespace troupe::bots {
namespace {

/// After these refusals, the game's rules have not judged the action.
bool is_before_the_rules(std::string_view refusal) {
  static constexpr std::array reasons{reason::unknown_message,
                                      reason::bad_message,
                                      reason::script_error,
                                      reason::bad_chat,
                                      reason::muted,

                                      reason::no_room_host,
                                      reason::store_unavailable,
                                      reason::busy,
                                      reason::not_in_room,
                                      Answer::lost,
                                      Client::rewound,
                                      reason::no_such_service,
                                      reason::too_many_calls,
                                      reason::too_many_services,
                                      reason::service_failed,
                                      reason::outcome_unknown,
                                      "unknownSkill",
                                      "unknownOperator"};
  return std::ranges::find(reasons, refusal) != reasons.end();
}

std::string fault_of(const ActionCounts& counts) {
  if (counts.sent == 0) {
    return counts.obstacle.empty() ? "" : "none was sent, because " + counts.obstacle;
  }
  const auto is_unjudged = [](const auto& entry) { return is_before_the_rules(entry.first); };
  if (counts.accepted > 0 || counts.refusals.empty() ||
      !std::ranges::all_of(counts.refusals, is_unjudged)) {
    return {};
  }
  return "all were refused: " + list_of(counts.refusals);
}

}  // namespace

std::set<std::string> work_not_done(const Tally& tally, bool verify) {
  const auto& actions = tally.outcomes.actions;
  std::set<std::string> faults;
  for (const auto& [label, counts] : actions) {
    const std::string fault = fault_of(counts);
    if (!fault.empty()) faults.insert(fmt::format("{}: {}", label, fault));
  }
  const auto is_unsent = [](const auto& entry) { return entry.second.sent == 0; };
  if (faults.empty() && !actions.empty() && std::ranges::all_of(actions, is_unsent)) {
    faults.emplace("no action was sent before the run ended");
  }

  if (tally.players_without_udp > 0) {
    faults.insert(fmt::format("{} players could not use UDP: it is blocked, or off on their node",
                              tally.players_without_udp));
  }
  for (const std::string& kind : tally.kinds_without_mirror) {
    faults.insert(fmt::format("--verify has no mirror for a room of the kind '{}'", kind));
  }
  if (verify && tally.outcomes.comparisons == 0 && tally.kinds_without_mirror.empty()) {
    faults.emplace("--verify compared no snapshot before the run ended");
  }
  return faults;
}

}  // namespace troupe::bots

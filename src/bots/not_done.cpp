#include "bots/not_done.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "troupe/client.hpp"
#include "troupe/reason.hpp"

namespace troupe::bots {
namespace {

/// Whether a refusal means that the action never reached the game's rules.
bool precedes_the_rules(std::string_view refusal) {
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

std::string problem_of(const ActionCounts& counts) {
  if (counts.sent == 0) {
    return counts.why_not_sent.empty() ? "" : "none was sent, because " + counts.why_not_sent;
  }
  const auto never_reached_rules = [](const auto& entry) {
    return precedes_the_rules(entry.first);
  };
  if (counts.accepted > 0 || counts.refusals.empty() ||
      !std::ranges::all_of(counts.refusals, never_reached_rules)) {
    return {};
  }
  return "all were refused: " + list_of(counts.refusals);
}

}  // namespace

std::set<std::string> work_not_done(const RunStats& stats, bool verify) {
  const auto& actions = stats.outcomes.actions;
  std::set<std::string> problems;
  for (const auto& [label, counts] : actions) {
    const std::string problem = problem_of(counts);
    if (!problem.empty()) problems.insert(fmt::format("{}: {}", label, problem));
  }
  const auto is_unsent = [](const auto& entry) { return entry.second.sent == 0; };
  if (problems.empty() && !actions.empty() && std::ranges::all_of(actions, is_unsent)) {
    problems.emplace("no action was sent before the run ended");
  }

  if (stats.players_without_udp > 0) {
    problems.insert(fmt::format("{} players could not use UDP: it is blocked, or off on their node",
                                stats.players_without_udp));
  }
  for (const std::string& kind : stats.kinds_without_mirror) {
    problems.insert(fmt::format("--verify has no mirror for a room of the kind '{}'", kind));
  }
  if (verify && stats.outcomes.comparisons == 0 && stats.kinds_without_mirror.empty()) {
    problems.emplace("--verify compared no snapshot before the run ended");
  }
  return problems;
}

}  // namespace troupe::bots

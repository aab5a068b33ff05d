#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "bots/report.hpp"
#include "bots/workload.hpp"
#include "troupe/client.hpp"

namespace troupe::bots {

/// The settings of one run of simulated players.
struct RunOptions {
  std::vector<Gateway> gateways;
  Workload workload;
  int sessions = 1;
  /// How many players may be joining at a time. If it is set, a player that is told `busy` still
  /// counts as joining, so that the run waits for all to get in.
  std::optional<int> concurrent_joins;
  TimeSpan ramp{};     ///< The logins are spread over this time.
  TimeSpan warm_up{};  ///< The time between the last join and the start of measuring.
  TimeSpan length{};   ///< How long to measure. 0 is until it is interrupted.
  TimeSpan time_to_leave = std::chrono::seconds(10);
  bool verify = false;
  std::string prefix;                ///< The start of the names of guests and rooms.
  std::vector<std::string> tokens;   ///< One for each session, or none for guests.
  std::vector<std::string> tickets;  ///< One for each session, or none.
  std::vector<int> server_pids;

  std::function<bool()> interrupted = [] { return false; };
  std::function<void(const char* phase, const Sample&)> progress = [](auto, const auto&) {};
};

struct RunResult {
  Report report;
  decltype(RunStats::rewards) rewards;
};

/// Plays the workload on this thread. Throws, with the cause, if the first bot cannot play.
RunResult run_swarm(const RunOptions& options);

}  // namespace troupe::bots

#pragma once

#include <algorithm>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "bots/stats.hpp"

namespace troupe::bots {

/// One second of a run.
struct Sample {
  double second = 0;  ///< Since the first login.
  double players = 0;
  double frames = 0;  ///< Frames a second, to all players together.
  double p50_ms = 0;
  double p99_ms = 0;
  double lag_ms = 0;
};

/// What the server's processes used while the run was measured.
struct ServerCost {
  double cpu_seconds = 0;
  double added_kib = 0;  ///< The growth of resident memory since before the first login.
  std::vector<double> cpu_seconds_of_each;  ///< In the order of the pids.
};

/// One run of a search for capacity.
struct SearchRun {
  int sessions = 0;
  double p99_ms = 0;
  std::string verdict;  ///< "met", or the reason why the run did not meet the bound.
};

/// The result of a search for the most players that a server can take.
struct Search {
  double max_p99_ms = 0;
  int max_sessions = 0;
  std::string limited_by;
  std::vector<SearchRun> runs;
};

/// The result of one run of `troupe bench`. docs/operate/bench.md describes its JSON.
struct Report {
  std::string workload;
  double seconds = 0;
  double session_seconds = 0;
  double join_seconds = 0;               ///< Until each player was in a room or had been refused.
  std::optional<double> all_in_seconds;  ///< Empty if a player never got into a room.
  Traffic traffic;
  Outcomes outcomes;
  std::set<std::string> not_done;  ///< What the run could not send or verify, and why.
  std::vector<Sample> timeline;
  std::optional<ServerCost> server;
  std::optional<Search> search;

  double per_session_second(double total) const {
    return session_seconds > 0 ? total / session_seconds : 0;
  }

  /// How many players logged in and got into a room in each second.
  double logins_per_second() const {
    const double span = all_in_seconds.value_or(join_seconds);
    return span > 0 ? static_cast<double>(outcomes.sessions) / span : 0;
  }

  /// Whether the generator ran so late that the times say more about it than about the server.
  bool generator_overloaded() const {
    return traffic.lag.quantile_ms(0.99) > 20 || traffic.lag.max_ms() > 250;
  }

  /// The p99 latency of inputs or of calls, whichever is higher.
  double p99_ms() const {
    return std::max(traffic.latency.quantile_ms(0.99), traffic.call_latency.quantile_ms(0.99));
  }

  bool failed() const {
    return outcomes.error_count() > 0 || outcomes.mismatches > 0 || outcomes.repeated_inputs > 0 ||
           !not_done.empty();
  }

  /// Adds the report of another generator that ran at the same time.
  void merge(const Report& other);
};

void to_json(nlohmann::ordered_json& json, const Report& report);

/// Reads what `merge` needs, also from a report of version 0.1.0. Throws if a key is missing.
void from_json(const nlohmann::ordered_json& json, Report& report);

/// The report for people to read, as pairs of a label and a value.
std::vector<std::pair<std::string, std::string>> text_summary(const Report& report);

/// One self-contained HTML page, with plots.
std::string html_page(const Report& report);

}  // namespace troupe::bots

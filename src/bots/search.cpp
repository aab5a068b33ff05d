#include "bots/search.hpp"

#include <algorithm>
#include <stdexcept>

namespace troupe::bots {
namespace {

constexpr const char* bound_met = "met";

const char* verdict_on(const Report& report, double max_p99_ms) {
  if (report.failed()) return "errors";
  if (report.outcomes.turned_away > 0) return "a busy server";
  if (report.traffic.latency.count() + report.traffic.call_latency.count() == 0) {
    throw std::runtime_error("the workload sent no input while measured, so it has no latency");
  }
  if (report.p99_ms() <= max_p99_ms) return bound_met;
  return report.generator_overloaded() ? "the generator" : "latency";
}

}  // namespace

Report search_capacity(int max_sessions, double max_p99_ms,
                       const std::function<std::optional<Report>(int sessions)>& run) {
  Search search{.max_p99_ms = max_p99_ms, .limited_by = "--sessions"};
  Report best;
  int& good = search.max_sessions;
  int bad = max_sessions + 1;

  // The load starts small and doubles, so that a weak server is not overwhelmed. After the first
  // run that misses the bound, the search bisects.
  for (int sessions = (max_sessions + 7) / 8;
       bad - good > std::max(1, bad > max_sessions ? 0 : good / 20);
       sessions = bad > max_sessions ? std::min(max_sessions, 2 * good) : (good + bad) / 2) {
    const std::optional<Report> report = run(sessions);
    if (!report) {
      search.limited_by = "an interruption";
      break;
    }
    const std::string verdict = verdict_on(*report, max_p99_ms);
    search.runs.push_back({sessions, report->p99_ms(), verdict});
    if (verdict == bound_met || good == 0) best = *report;
    (verdict == bound_met ? good : bad) = sessions;
    if (verdict != bound_met) search.limited_by = verdict;
  }
  if (search.runs.empty()) throw std::runtime_error("interrupted before the first result");
  best.search = search;
  return best;
}

}  // namespace troupe::bots

#include "bots/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace troupe::bots {
namespace {

std::string latency_of(const Histogram& latency) {
  if (latency.count() == 0) return "no inputs while measuring";
  return fmt::format("p50 {:.1f} ms, p99 {:.1f} ms, max {:.1f} ms", latency.quantile_ms(0.5),
                     latency.quantile_ms(0.99), latency.max_ms());
}

}  // namespace

void Report::merge(const Report& other) {
  if (workload != other.workload) workload += " + " + other.workload;
  seconds = std::max(seconds, other.seconds);
  join_seconds = std::max(join_seconds, other.join_seconds);
  all_in_seconds = all_in_seconds && other.all_in_seconds
                       ? std::max(all_in_seconds, other.all_in_seconds)
                       : std::nullopt;
  session_seconds += other.session_seconds;
  traffic += other.traffic;
  outcomes += other.outcomes;
  not_done.insert(other.not_done.begin(), other.not_done.end());

  // A sample has no histogram, so a merged one shows the times of the worst generator.
  timeline.resize(std::max(timeline.size(), other.timeline.size()));
  for (std::size_t i = 0; i < other.timeline.size(); ++i) {
    const Sample& theirs = other.timeline[i];
    Sample& ours = timeline[i];
    ours = {std::max(ours.second, theirs.second), ours.players + theirs.players,
            ours.frames + theirs.frames,          std::max(ours.p50_ms, theirs.p50_ms),
            std::max(ours.p99_ms, theirs.p99_ms), std::max(ours.lag_ms, theirs.lag_ms)};
  }
}

std::vector<std::pair<std::string, std::string>> text_summary(const Report& report) {
  const Traffic& traffic = report.traffic;
  const Outcomes& outcomes = report.outcomes;
  std::vector<std::pair<std::string, std::string>> rows;
  const auto row = [&]<class... Values>(const char* label, fmt::format_string<Values...> format,
                                        Values&&... values) {
    rows.emplace_back(label, fmt::format(format, std::forward<Values>(values)...));
  };

  if (const auto& search = report.search) {
    row("capacity", "{} sessions with p99 within {} ms; the limit was {}", search->max_sessions,
        search->max_p99_ms, search->limited_by);
  }
  row("workload", "{}, measured for {:.1f} s", report.workload, report.seconds);
  row("sessions", "{}, in after {:.1f} s; {} logins, {} settlements", outcomes.sessions,
      report.all_in_seconds.value_or(report.join_seconds), outcomes.logins, outcomes.settlements);
  row("joining", "{:.0f} logins with a join a second", report.logins_per_second());
  if (outcomes.turned_away > 0) {
    row("turned away", "{} players, because the server was busy", outcomes.turned_away);
  }
  row("each second", "{:.2f} frames, {:.0f} bytes and {:.2f} inputs per session",
      report.per_session_second(traffic.frames), report.per_session_second(traffic.bytes),
      report.per_session_second(traffic.inputs));
  row("latency", "{}", latency_of(traffic.latency));
  if (traffic.call_latency.count() > 0) row("call latency", "{}", latency_of(traffic.call_latency));
  row("longest gap", "{:.0f} ms", to_seconds(traffic.longest_gap) * 1000);
  row("stalls", "{} frames came over 100 ms late", traffic.stalls);
  row("events seen", "{} casts, {} damage, {} deaths, {} respawns", traffic.casts, traffic.damage,
      traffic.deaths, traffic.respawns);
  for (const auto& [label, counts] : outcomes.actions) {
    row("action", "{}: {} sent, {} accepted; refused: {}", label, counts.sent, counts.accepted,
        list_of(counts.refusals));
  }
  row("refusals", "{}", list_of(outcomes.refusals));
  row("connections", "{} lost, {} resumed", outcomes.disconnects, outcomes.resumes);
  if (outcomes.udp_players > 0) row("on UDP", "{} players", outcomes.udp_players);
  row("inputs", "{} lost, {} repeated, {} never sent, {} sent again after a crash",
      outcomes.lost_inputs, outcomes.repeated_inputs, outcomes.unsent_inputs,
      outcomes.recovered_inputs);
  row("mismatches", "{} in {} comparisons", outcomes.mismatches, outcomes.comparisons);
  row("errors", "{}", list_of(outcomes.errors));
  for (const std::string& fault : report.not_done) row("not done", "{}", fault);
  if (const auto& server = report.server) {
    row("server", "{:.1f} us of CPU per player-second, {:.0f} KiB of memory added",
        report.per_session_second(server->cpu_seconds * 1e6), server->added_kib);
  }
  row("generator lag", "p99 {:.1f} ms, max {:.1f} ms", traffic.lag.quantile_ms(0.99),
      traffic.lag.max_ms());
  if (report.generator_overloaded()) {
    row("warning", "the generator could not keep up, so these times are its own, not the server's");
  }
  return rows;
}

}  // namespace troupe::bots

#include "bots/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace troupe::bots {
namespace {

using Json = nlohmann::ordered_json;

double rounded(double value) {
  return std::round(value * 100) / 100;
}

void write_counters(Json& json, const auto& counters, const auto& owner) {
  for (const auto& [name, member] : counters) json[name] = owner.*member;
}

void read_counters(const Json& json, const auto& counters, auto& owner) {
  for (const auto& [name, member] : counters) owner.*member = json.value(name, std::uint64_t{0});
}

Json json_of(const Sample& sample) {
  return {{"second", rounded(sample.second)}, {"players", sample.players},
          {"frames", rounded(sample.frames)}, {"p50_ms", rounded(sample.p50_ms)},
          {"p99_ms", rounded(sample.p99_ms)}, {"lag_ms", rounded(sample.lag_ms)}};
}

Json json_of(const Search& search) {
  Json trials = Json::array();
  for (const Trial& trial : search.trials) {
    trials.push_back({{"sessions", trial.sessions},
                      {"p99_ms", rounded(trial.p99_ms)},
                      {"verdict", trial.verdict}});
  }
  return {{"max_p99_ms", search.max_p99_ms},
          {"most_sessions", search.max_sessions},
          {"limited_by", search.limited_by},
          {"trials", trials}};
}

Json json_of(const ServerCost& cost, const Report& report) {
  const auto sessions = std::max<double>(1, report.outcomes.sessions);
  const auto per_player = [&](double seconds) {
    return rounded(report.per_session_second(seconds * 1e6));
  };
  Json of_each = Json::array();
  for (const double seconds : cost.cpu_seconds_of_each) of_each.push_back(per_player(seconds));
  return {{"cpu_us_per_player_second", per_player(cost.cpu_seconds)},
          {"cpu_us_of_each_process", of_each},
          {"added_kib_per_player", rounded(cost.added_kib / sessions)}};
}

Json json_of(const Histogram& latency) {
  return {{"p50", rounded(latency.quantile_ms(0.5))},
          {"p99", rounded(latency.quantile_ms(0.99))},
          {"max", rounded(latency.max_ms())},
          {"samples", latency.count()}};
}

Json json_of(const std::map<std::string, ActionCounts>& actions) {
  Json json = Json::object();
  for (const auto& [label, counts] : actions) {
    json[label] = {
        {"sent", counts.sent}, {"accepted", counts.accepted}, {"refusals", counts.refusals}};
  }
  return json;
}

// A report of version 0.1.0 has none of these.
void read_actions(const Json& json, Report& report) {
  if (!json.contains("actions")) return;
  for (const auto& [label, in] : json.at("actions").items()) {
    ActionCounts& counts = report.outcomes.actions[label];
    in.at("sent").get_to(counts.sent);
    in.at("accepted").get_to(counts.accepted);
    in.at("refusals").get_to(counts.refusals);
  }
  json.at("not_done").get_to(report.not_done);
  json.at("totals").at("call_latency_us").get_to(report.traffic.call_latency);
}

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

  // A second keeps no histogram, so it shows the worst generator's times.
  timeline.resize(std::max(timeline.size(), other.timeline.size()));
  for (std::size_t i = 0; i < other.timeline.size(); ++i) {
    const Sample& theirs = other.timeline[i];
    Sample& ours = timeline[i];
    ours = {std::max(ours.second, theirs.second), ours.players + theirs.players,
            ours.frames + theirs.frames,          std::max(ours.p50_ms, theirs.p50_ms),
            std::max(ours.p99_ms, theirs.p99_ms), std::max(ours.lag_ms, theirs.lag_ms)};
  }
}

void to_json(Json& json, const Report& report) {
  const Traffic& traffic = report.traffic;
  json = {
      {"workload", report.workload},
      {"seconds", rounded(report.seconds)},
      {"join_seconds", rounded(report.join_seconds)},
      {"all_in_seconds", report.all_in_seconds ? Json(rounded(*report.all_in_seconds)) : Json()},
      {"logins_per_second", rounded(report.logins_per_second())}};
  for (const auto& [name, member] : flow_counters) {
    json[fmt::format("{}_per_second", name)] = rounded(report.per_session_second(traffic.*member));
  }
  json["latency_ms"] = json_of(traffic.latency);
  json["call_latency_ms"] = json_of(traffic.call_latency);
  json["longest_gap_ms"] = rounded(to_seconds(traffic.longest_gap) * 1000);
  json["stalls"] = traffic.stalls;
  write_counters(json, outcome_counters, report.outcomes);
  json["errors"] = report.outcomes.error_count();
  json["error_reasons"] = report.outcomes.errors;
  json["refusals"] = report.outcomes.refusals;
  json["actions"] = json_of(report.outcomes.actions);
  json["not_done"] = report.not_done;
  json["generator_lag_ms"] = rounded(traffic.lag.max_ms());
  json["generator_overloaded"] = report.generator_overloaded();
  write_counters(json["events"], event_counters, traffic);
  if (report.server) json["server"] = json_of(*report.server, report);
  if (report.search) json["search"] = json_of(*report.search);

  json["timeline"] = Json::array();
  for (const Sample& sample : report.timeline) json["timeline"].push_back(json_of(sample));
  json["totals"] = {{"session_seconds", report.session_seconds},
                    {"latency_us", traffic.latency},
                    {"call_latency_us", traffic.call_latency},
                    {"lag_us", traffic.lag}};
  write_counters(json["totals"], flow_counters, traffic);
}

void from_json(const Json& json, Report& report) {
  json.at("workload").get_to(report.workload);
  json.at("seconds").get_to(report.seconds);
  json.at("join_seconds").get_to(report.join_seconds);
  if (const Json all_in = json.value("all_in_seconds", Json()); !all_in.is_null()) {
    report.all_in_seconds = all_in.get<double>();
  }
  report.traffic.longest_gap = from_seconds(json.at("longest_gap_ms").get<double>() / 1000);
  read_counters(json, outcome_counters, report.outcomes);
  json.at("error_reasons").get_to(report.outcomes.errors);
  json.at("refusals").get_to(report.outcomes.refusals);
  read_counters(json.at("events"), event_counters, report.traffic);
  for (const Json& sample : json.at("timeline")) {
    report.timeline.push_back({sample.at("second"), sample.at("players"), sample.at("frames"),
                               sample.at("p50_ms"), sample.at("p99_ms"), sample.at("lag_ms")});
  }

  const Json& totals = json.at("totals");
  totals.at("session_seconds").get_to(report.session_seconds);
  totals.at("latency_us").get_to(report.traffic.latency);
  totals.at("lag_us").get_to(report.traffic.lag);
  read_counters(totals, flow_counters, report.traffic);
  read_actions(json, report);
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

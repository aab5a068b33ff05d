// A report as JSON. docs/operate/bench.md describes the keys.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "bots/report.hpp"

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
  for (const auto& [name, member] : counters) json.at(name).get_to(owner.*member);
}

Json json_of(const Sample& sample) {
  return {{"second", rounded(sample.second)}, {"players", sample.players},
          {"frames", rounded(sample.frames)}, {"p50_ms", rounded(sample.p50_ms)},
          {"p99_ms", rounded(sample.p99_ms)}, {"lag_ms", rounded(sample.lag_ms)}};
}

Json json_of(const Search& search) {
  Json runs = Json::array();
  for (const SearchRun& search_run : search.runs) {
    runs.push_back({{"sessions", search_run.sessions},
                    {"p99_ms", rounded(search_run.p99_ms)},
                    {"verdict", search_run.verdict}});
  }
  return {{"max_p99_ms", search.max_p99_ms},
          {"most_sessions", search.max_sessions},
          {"limited_by", search.limited_by},
          {"trials", runs}};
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

void read_actions(const Json& json, std::map<std::string, ActionCounts>& actions) {
  for (const auto& [label, in] : json.items()) {
    ActionCounts& counts = actions[label];
    in.at("sent").get_to(counts.sent);
    in.at("accepted").get_to(counts.accepted);
    in.at("refusals").get_to(counts.refusals);
  }
}

/// If the report is from version 0.1.0, adds the keys that it lacks. Any other missing key is an
/// error.
Json with_newer_keys(Json json) {
  if (json.contains("actions")) return json;
  for (const char* counter : {"stalls", "udp_players", "recovered_inputs"})
    json.emplace(counter, 0);
  json.emplace("all_in_seconds", nullptr);
  json.emplace("actions", Json::object());
  json.emplace("not_done", Json::array());
  json.at("totals").emplace("call_latency_us", Json::array());
  return json;
}

}  // namespace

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

void from_json(const Json& given, Report& report) {
  const Json json = with_newer_keys(given);
  json.at("workload").get_to(report.workload);
  json.at("seconds").get_to(report.seconds);
  json.at("join_seconds").get_to(report.join_seconds);
  if (const Json& all_in = json.at("all_in_seconds"); !all_in.is_null()) {
    report.all_in_seconds = all_in.get<double>();
  }
  report.traffic.longest_gap = from_seconds(json.at("longest_gap_ms").get<double>() / 1000);
  json.at("stalls").get_to(report.traffic.stalls);
  read_counters(json, outcome_counters, report.outcomes);
  json.at("error_reasons").get_to(report.outcomes.errors);
  json.at("refusals").get_to(report.outcomes.refusals);
  read_actions(json.at("actions"), report.outcomes.actions);
  json.at("not_done").get_to(report.not_done);
  read_counters(json.at("events"), event_counters, report.traffic);
  for (const Json& sample : json.at("timeline")) {
    report.timeline.push_back({sample.at("second"), sample.at("players"), sample.at("frames"),
                               sample.at("p50_ms"), sample.at("p99_ms"), sample.at("lag_ms")});
  }

  const Json& totals = json.at("totals");
  totals.at("session_seconds").get_to(report.session_seconds);
  totals.at("latency_us").get_to(report.traffic.latency);
  totals.at("call_latency_us").get_to(report.traffic.call_latency);
  totals.at("lag_us").get_to(report.traffic.lag);
  read_counters(totals, flow_counters, report.traffic);
}

}  // namespace troupe::bots

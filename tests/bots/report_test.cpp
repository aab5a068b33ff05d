#include "bots/report.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <tuple>

#include "bots/search.hpp"
#include "troupe/core.hpp"

namespace troupe::bots {
namespace {

using std::chrono::microseconds;
using std::chrono::milliseconds;

Report report_with(int sessions, int samples, int latency_ms) {
  Report report{.workload = "rooms", .seconds = 10, .session_seconds = 10.0 * sessions};
  report.outcomes.sessions = sessions;
  report.traffic.frames = 200 * sessions;
  for (int i = 0; i < samples; ++i) report.traffic.latency.record(milliseconds(latency_ms));
  report.timeline = {{.second = 1, .players = static_cast<double>(sessions)}};
  return report;
}

TEST(Histogram, GivesQuantilesWithinOnePercent) {
  Random random{1};
  Histogram histogram;
  std::vector<double> samples;
  for (int i = 0; i < 10'000; ++i) {
    const std::uint32_t us = random.below(2U << random.below(26));
    histogram.record(microseconds(us));
    samples.push_back(us / 1000.0);
  }
  std::ranges::sort(samples);
  for (const int rank : {1000, 5000, 9900, 10'000}) {
    const double quantile = histogram.quantile_ms((rank - 0.5) / 10'000);
    EXPECT_GE(quantile, samples[rank - 1]);
    EXPECT_LE(quantile, samples[rank - 1] * 1.01);
  }
  EXPECT_EQ(histogram.max_ms(), samples.back());
}

TEST(Report, SurvivesItsJson) {
  Report report = report_with(3, 5, 77);
  report.outcomes.errors["kicked"] = 2;
  const nlohmann::ordered_json json = report;
  EXPECT_EQ(json["errors"], 2);
  EXPECT_EQ(nlohmann::ordered_json(json.get<Report>()), json);
}

TEST(Report, GivesItsStallsOnceAndMergesThem) {
  Report report = report_with(3, 5, 77);
  report.traffic.stalls = 4;
  const nlohmann::ordered_json json = report;
  const std::string text = json.dump();
  EXPECT_EQ(json["stalls"], 4);
  EXPECT_EQ(text.find("stalls"), text.rfind("stalls"));

  report.merge(json.get<Report>());
  EXPECT_EQ(report.traffic.stalls, 8);
}

TEST(Report, IsRefusedIfACounterIsMissing) {
  const nlohmann::ordered_json whole = report_with(3, 5, 77);
  for (const char* path : {"/lost_inputs", "/mismatches", "/stalls", "/udp_players",
                           "/recovered_inputs", "/events/casts", "/totals/frames"}) {
    const nlohmann::ordered_json::json_pointer key(path);
    nlohmann::ordered_json json = whole;
    ASSERT_EQ(json[key.parent_pointer()].erase(key.back()), 1) << path;
    EXPECT_THROW(std::ignore = json.get<Report>(), nlohmann::json::out_of_range) << path;
  }
}

TEST(Report, OfTheFirstReleaseLacksOnlyTheNewerKeys) {
  auto json = nlohmann::ordered_json::parse(R"({
    "workload": "rooms", "seconds": 1.0, "join_seconds": 0.1, "frames_per_second": 20.0,
    "bytes_per_second": 900.0, "inputs_per_second": 1.0,
    "latency_ms": {"p50": 25.0, "p99": 25.0, "max": 25.0, "samples": 2}, "longest_gap_ms": 51.0,
    "sessions": 2, "turned_away": 0, "logins": 2, "settlements": 0, "disconnects": 0, "resumes": 0,
    "lost_inputs": 1, "repeated_inputs": 0, "unsent_inputs": 0, "comparisons": 0, "mismatches": 0,
    "errors": 0, "error_reasons": {}, "refusals": {}, "generator_lag_ms": 1.0,
    "generator_overloaded": false, "events": {"casts": 2, "damage": 2, "deaths": 0, "respawns": 0},
    "timeline": [], "totals": {"session_seconds": 2.0, "latency_us": [[25000, 2]],
    "lag_us": [[1000, 40]], "frames": 40, "bytes": 1800, "inputs": 2}})");
  const auto report = json.get<Report>();
  EXPECT_EQ(report.outcomes.lost_inputs, 1);
  EXPECT_EQ(report.traffic.frames, 40);
  EXPECT_EQ(report.traffic.stalls, 0);

  json.erase("lost_inputs");
  EXPECT_THROW(std::ignore = json.get<Report>(), nlohmann::json::out_of_range);
}

TEST(Report, MergesByHistogramAndNotByAveragingPercentiles) {
  Report merged = report_with(10, 980, 10);
  merged.merge(report_with(30, 20, 500));
  const nlohmann::ordered_json json = merged;

  EXPECT_EQ(json["sessions"], 40);
  EXPECT_EQ(json["frames_per_second"], 20);
  EXPECT_NEAR(json["latency_ms"]["p50"].get<double>(), 10, 0.1);
  EXPECT_EQ(json["latency_ms"]["p99"], 500);
  EXPECT_EQ(json["timeline"][0]["players"], 40);
}

TEST(Report, PageKeepsTheServersTextAsText) {
  Report report = report_with(1, 1, 1);
  report.outcomes.refusals["<script>"] = 1;
  const std::string page = html_page(report);
  EXPECT_THAT(page, testing::HasSubstr("&lt;script>"));
  EXPECT_THAT(page, testing::HasSubstr("<polyline"));
}

Search search_with_knee(int most, int knee) {
  const auto run = [&](int sessions) {
    return report_with(sessions, 1, sessions > knee ? 90 : 40);
  };
  return *search_capacity(most, 60, run).search;
}

TEST(Search, FindsTheKneeWithinFivePercent) {
  for (const int knee : {1, 7, 333, 2500, 7999}) {
    const Search search = search_with_knee(8000, knee);
    EXPECT_LE(search.max_sessions, knee);
    EXPECT_GE(search.max_sessions, knee * 0.95);
    EXPECT_EQ(search.limited_by, "latency");
    EXPECT_LE(search.runs.size(), 15);
  }
}

TEST(Search, SaysWhenItFoundNoLimitOrNoCapacity) {
  EXPECT_EQ(search_with_knee(100, 500).max_sessions, 100);
  EXPECT_EQ(search_with_knee(100, 500).limited_by, "--sessions");
  EXPECT_EQ(search_with_knee(100, 0).max_sessions, 0);
}

}  // namespace
}  // namespace troupe::bots

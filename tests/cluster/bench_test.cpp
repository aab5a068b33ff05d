#include <gmock/gmock.h>

#include "cluster/support/cluster.hpp"
#include "core/files.hpp"

namespace troupe::harness {
namespace {

using testing::HasSubstr;

Json clean_report(const Finished& run, int sessions) {
  Json report = run.json();
  EXPECT_EQ(run.exit_code, 0) << run.out;
  EXPECT_EQ(report["sessions"], sessions);
  for (const char* fault :
       {"errors", "mismatches", "disconnects", "lost_inputs", "repeated_inputs"}) {
    EXPECT_EQ(report[fault], 0) << fault;
  }
  return report;
}

Json verified(Cluster& cluster, const std::string& workload, int sessions, const Words& more) {
  const Words words{"--verify", "--workload", workload, "--sessions", std::to_string(sessions)};
  Json report = clean_report(cluster.bench(words + more), sessions);
  EXPECT_GT(report["comparisons"], 0);
  EXPECT_GT(report["frames_per_second"], 0);
  return report;
}

TEST(Bench, RoomsSeesEveryKindOfEvent) {
  Cluster cluster({.nodes = 3});
  const Json report = verified(cluster, "rooms", 150, {"--seconds", "3"});
  for (const auto& [kind, count] : report["events"].items()) EXPECT_GT(count, 0) << kind;
  EXPECT_GT(report["latency_ms"]["p50"], 0);
}

TEST(Bench, CrowdRuns) {
  Cluster cluster({.nodes = 2});
  EXPECT_GT(verified(cluster, "crowd", 200, {"--seconds", "3"})["events"]["deaths"], 0);
}

TEST(Bench, SoloRuns) {
  Cluster cluster({.nodes = 2});
  EXPECT_GT(verified(cluster, "solo", 50, {"--seconds", "2"})["events"]["damage"], 0);
}

TEST(Bench, ChurnSettlesAndWritesTheRewards) {
  Cluster cluster({.nodes = 2});
  const Json report = verified(
      cluster, "churn", 10, {"--seconds", "5", "--prefix", "c", "--rewards", cluster.file("paid")});
  EXPECT_GE(report["settlements"], 10);
  EXPECT_GT(report["logins"], 10);
  EXPECT_GE(Json::parse(read_file(cluster.file("paid")))["c-9"]["gold"], 500);
}

TEST(Bench, TourRuns) {
  Cluster cluster({.nodes = 2});
  verified(cluster, "tour", 20, {"--seconds", "5"});
}

TEST(Bench, TravellersGoThroughPortals) {
  Cluster cluster({.nodes = 2});
  write_file(cluster.file("travel"), R"({"groups": [{"blueprint": "town",
      "actions": [{"do": "travel", "per_second": 10}]}]})");
  Process bench(cluster.bench_command(
      {"--workload", cluster.file("travel"), "--sessions", "8", "--seconds", "0", "--verify"}));
  EXPECT_TRUE(eventually([&] {
    pass_time(200ms);
    return std::ranges::any_of(cluster.rooms(), [](auto room) { return room["name"] == "field"; });
  }));
  clean_report(bench.terminate(), 8);
}

TEST(Bench, SendsAGamesOwnMessagesAndCallsAndFailsIfItCannot) {
  const TempFolder content;
  std::filesystem::create_directory(content / "scripts");
  write_file(content / "rooms.csv",
             "name,kind,script,capacity\nrace,script,add.lua,8\nguild,service,add.lua,\n");
  write_file(content / "scripts/add.lua", R"(return { on = { add = function(room, sender, amount)
      if amount == 0 then return false, "tooLittle" end
      room.state[sender.name] = (room.state[sender.name] or 0) + amount
    end } })");
  Cluster cluster({.options = {"--guests", "--content", content.path()}});
  const std::string workload = cluster.file("workload");
  const auto set_actions = [&](const std::string& actions) {
    write_file(workload, R"({"groups": [{"blueprint": "race", "actions": [)" + actions + "]}]}");
  };
  const Words briefly{"--seconds", "0.5", "--warm-up", "0"};

  set_actions(R"({"do": "send", "name": "add", "per_second": 30, "value": {"$count": 0}},
      {"do": "call", "service": "guild", "key": {"$between": [1, 2]}, "name": "add",
       "per_second": 10, "value": {"$count": 0}})");
  const Json report = verified(cluster, workload, 4, briefly);
  EXPECT_GT(report["call_latency_ms"]["p50"], 0);
  for (const char* action : {"race: send add", "race: call guild add"}) {
    const Json counts = report["actions"][action];
    EXPECT_EQ(counts["refusals"], Json({{"tooLittle", 4}})) << action;
    EXPECT_EQ(counts["accepted"], counts["sent"].get<int>() - 4) << action;
  }

  set_actions(R"({"do": "move"}, {"do": "send", "name": "jump", "per_second": 30},
      {"do": "call", "service": "bank", "name": "add", "per_second": 10})");
  const Finished futile = cluster.bench(Words{"--workload", workload, "--sessions", "1"} + briefly);
  EXPECT_EQ(futile.exit_code, 1);
  for (const char* cause : {"the kind 'script'", "unknownMessage", "noSuchService"}) {
    EXPECT_THAT(futile.err, HasSubstr(cause));
  }
}

TEST(Bench, RunsUntilInterruptedAndThenLeaves) {
  Cluster cluster;
  Process bench(cluster.bench_command({"--sessions", "20", "--seconds", "0", "--warm-up", "0"}));
  wait_for("progress", [&] { return bench.err().find("measuring") != std::string::npos; });
  EXPECT_GT(clean_report(bench.terminate(), 20)["events"]["casts"], 0);
  EXPECT_TRUE(eventually([&] {
    return std::ranges::all_of(cluster.rooms(), [](auto room) { return room["players"] == 0; });
  }));
}

TEST(Bench, PlayersResumeWhenTheirGatewayIsKilled) {
  Cluster cluster({.nodes = 0});
  Node& doomed = cluster.add_node({"--role", "gateway"});
  cluster.add_node();
  Process bench(cluster.bench_command({"--sessions", "20", "--seconds", "3", "--verify"}));
  wait_for("progress", [&] { return bench.err().find("measuring") != std::string::npos; });
  doomed.process().kill();

  const Json report = bench.wait().json();
  EXPECT_EQ(report["disconnects"], 10);
  EXPECT_EQ(report["resumes"], 10);
  for (const char* fault : {"errors", "mismatches", "lost_inputs", "repeated_inputs"}) {
    EXPECT_EQ(report[fault], 0) << fault;
  }
}

TEST(Bench, APausedGeneratorBlamesItself) {
  Cluster cluster;
  Process bench(cluster.bench_command({"--sessions", "20", "--seconds", "4", "--warm-up", "0"}));
  wait_for("progress", [&] { return bench.err().find("measuring") != std::string::npos; });
  bench.pause();
  pass_time(1s);
  bench.resume();

  const Json report = clean_report(bench.wait(), 20);
  EXPECT_GE(report["generator_lag_ms"], 900);
  EXPECT_EQ(report["generator_overloaded"], true);
}

TEST(Bench, SearchesMergesAndWritesAPage) {
  Cluster cluster;
  const Finished search = cluster.bench(
      {"--sessions", "4", "--seconds", "0.5", "--warm-up", "0", "--max-p99-ms", "5000"});
  EXPECT_EQ(clean_report(search, 4)["search"]["most_sessions"], 4);

  const std::string file = cluster.file("report.json");
  write_file(file, search.out);
  clean_report(
      run_troupe({"bench", "--merge", file, file, "--json", "--report", cluster.file("page")}), 8);
  EXPECT_THAT(read_file(cluster.file("page")), HasSubstr("<svg"));
}

TEST(Bench, NamesWhatIsWrongInOneLine) {
  Cluster cluster;
  const Ports unused;
  const std::string workload = cluster.file("workload");
  write_file(workload, R"({"groups": [{"blueprint": "moon", "actions": []}]})");
  const auto expect = [](const Finished& run, int exit_code, const char* cause) {
    EXPECT_EQ(run.exit_code, exit_code);
    EXPECT_THAT(run.err, HasSubstr(cause));
    EXPECT_EQ(std::ranges::count(run.err, '\n'), 1) << run.err;
  };
  const std::string nobody = to_string(on_loopback(unused.first()));
  expect(run_troupe({"bench", "--connect", nobody, "--quiet"}), 1, "Connection refused");
  expect(cluster.bench({"--workload", workload, "--quiet"}), 1, "'moon' (noSuchRoom)");
  expect(cluster.bench({"--workload", "room"}), 2, "none of churn");
  expect(cluster.bench({"--sessions", "0"}), 2, "--sessions");
  expect(run_troupe({"bench", "--merge", workload}), 1, "is not a report");
}

}  // namespace
}  // namespace troupe::harness

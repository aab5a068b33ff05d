#include <gmock/gmock.h>

#include <regex>

#include "cluster/support/cluster.hpp"
#include "cluster/support/player.hpp"

namespace troupe::harness {
namespace {

struct Startup : testing::Test {
  Words command(const std::string& name, const Words& more) const {
    return Words{name, "--data", folder / "data", "--port", std::to_string(ports.first())} + more;
  }

  static void expect_one_message(const Finished& result, int exit_code, const std::string& cause) {
    EXPECT_EQ(result.exit_code, exit_code);
    EXPECT_EQ(result.out, "");
    EXPECT_THAT(result.err, testing::HasSubstr(cause));
    EXPECT_LE(std::ranges::count(result.err, '\n'), 2) << result.err;
  }

  TempFolder folder;
  Ports ports{3};
};

TEST_F(Startup, AWrongOptionIsAWrongCall) {
  expect_one_message(run_troupe(command("serve", {"--gests"})), 2, "--gests");
  expect_one_message(run_troupe(command("serve", {"--role", "boss"})), 2, "boss");
  expect_one_message(run_troupe({"serve", "--data", folder / "data", "--port", "70000"}), 2,
                     "--port");
  expect_one_message(run_troupe(command("cluster", {"--nodes", "0"})), 2, "--nodes");
}

TEST_F(Startup, ABusyPortIsNamed) {
  Cluster first;
  const std::string port = std::to_string(first.node(0).port());
  expect_one_message(run_troupe({"serve", "--data", folder / "data", "--port", port}), 1,
                     port.substr(0, port.size() - 1));
}

TEST_F(Startup, BrokenContentIsNamed) {
  const ContentCopy content;
  content.add_row("skills.csv", "900,Zap,sideways");
  expect_one_message(run_troupe(command("serve", {"--content", content.path()})), 1, "skills.csv:");
}

TEST_F(Startup, AClusterServesOnEveryNodeAndStopsCleanly) {
  Process cluster(troupe_with(command("cluster", {"--nodes", "3", "--guests"})));
  cluster.wait_until_ready();
  std::deque<Player> players;
  for (int i = 0; i < 3; ++i) {
    players.emplace_back(on_loopback(ports.first() + 10 * i), "p" + std::to_string(i)).join("town");
    EXPECT_EQ(players.back().client().room(), players.front().client().room());
  }
  const Json nodes =
      run_troupe({"admin", "--data", folder / "data", "status", "--json"}).json()["nodes"];
  EXPECT_EQ(nodes.size(), 3);

  EXPECT_EQ(cluster.terminate().exit_code, 0);
  for (const Json& node : nodes) {
    EXPECT_FALSE(std::filesystem::exists("/proc/" + node.at("pid").dump())) << node;
  }
}

TEST_F(Startup, AWatchedClusterShowsItsBotsUntilItIsInterrupted) {
  Process cluster(
      troupe_with(command("cluster", {"--nodes", "1", "--guests", "--bots", "7", "--watch"})));
  const std::regex seven_sessions_in_rooms(R"(live +7 +[1-9])");
  wait_for("the bots in the table",
           [&] { return std::regex_search(cluster.out(), seven_sessions_in_rooms); });
  cluster.signal(SIGINT);
  EXPECT_EQ(cluster.wait().exit_code, 0);
}

}  // namespace
}  // namespace troupe::harness

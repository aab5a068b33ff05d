#include <gmock/gmock.h>

#include "cluster/support/cluster.hpp"

namespace troupe::harness {
namespace {

TEST(Links, OutlastAStrangerAtTheClusterPortAndAThirdNodesDeath) {
  Cluster cluster({.nodes = 3});
  const auto all_have = [&](int links) {
    return std::ranges::all_of(cluster.status(),
                               [&](const Json& node) { return node["links"] == links; });
  };
  wait_for("the links", [&] { return all_have(2); });

  const std::string port = std::to_string(cluster.node(0).port() + 3);
  Process({"/bin/bash", "-c", "echo 'this is not TLS' >/dev/tcp/127.0.0.1/" + port}).wait();
  cluster.node(2).process().kill();
  wait_for("the dead node to be delisted", [&] { return all_have(1); });

  EXPECT_THAT(cluster.node(0).process().err(), testing::Not(testing::HasSubstr("node n1 is down")));
  EXPECT_THAT(cluster.node(1).process().err(), testing::Not(testing::HasSubstr("node n0 is down")));
}

TEST(Links, JoinEveryPairOfSixNodesAndStayUpUnderLoad) {
  Cluster cluster({.nodes = 6});
  wait_for("the links", [&] {
    return std::ranges::all_of(cluster.status(),
                               [](const Json& node) { return node["links"] == 5; });
  });
  const Finished bench =
      Process(cluster.bench_command({"--sessions", "480", "--seconds", "2", "--verify"})).wait();
  EXPECT_EQ(bench.exit_code, 0) << bench.out;
  for (Node& node : cluster.nodes())
    EXPECT_THAT(node.process().err(), testing::Not(testing::HasSubstr("is down")));
}

}  // namespace
}  // namespace troupe::harness

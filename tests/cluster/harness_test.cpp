#include <gtest/gtest.h>

#include "cluster/support/cluster.hpp"
#include "cluster/support/player.hpp"
#include "cluster/support/relay.hpp"

namespace troupe::harness {
namespace {

// The floor answers logins and pings, which is all that these need of a server.
struct RelayTest : testing::Test {
  RelayTest() { server.wait_until_ready(); }

  Ports ports;
  std::string floor = TROUPE_BIN_DIR "/floor";
  Process server{{floor, std::to_string(ports.first()), "world", "8", "10", "1"}};
  Relay relay{ports.first()};
};

TEST_F(RelayTest, DelaysEachWay) {
  Player ann(on_loopback(relay.port()), "ann");
  relay.set_delay(100ms);
  const auto start = Clock::now();
  EXPECT_EQ(ann.outcome_of(ann.client().ping()), "pong");
  EXPECT_GE(Clock::now() - start, 200ms);
}

TEST_F(RelayTest, HoldsBytesThroughAStall) {
  Player ann(on_loopback(relay.port()), "ann");
  relay.stall();
  const std::uint32_t ping = ann.client().ping();
  pass_time(100ms);
  EXPECT_EQ(ann.inbox().count(Message::PONG), 0);
  relay.heal();
  EXPECT_EQ(ann.outcome_of(ping), "pong");
}

TEST_F(RelayTest, CutsOldAndNewConnectionsUntilHealed) {
  Player ann(on_loopback(relay.port()), "ann");
  relay.cut();
  EXPECT_TRUE(eventually([&] { return !ann.client().online(); }));
  EXPECT_THROW(Player(on_loopback(relay.port()), "bob"), std::runtime_error);
  relay.heal();
  EXPECT_TRUE(Player(on_loopback(relay.port()), "bob").client().online());
}

TEST(PrivatePostgres, KeepsItsDataOverARestart) {
  Postgres postgres;
  postgres.query("CREATE TABLE t AS SELECT 42");
  postgres.stop();
  postgres.start();
  EXPECT_EQ(postgres.query("SELECT * FROM t"), "42\n");
}

}  // namespace
}  // namespace troupe::harness

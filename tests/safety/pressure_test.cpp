#include <deque>

#include "safety/site.hpp"

namespace troupe::harness {
namespace {

/// Keeps killing the swarm's 3,000 gnats, so that the room sends about 1 MB a second, until the
/// condition holds. Returns the longest wait for an acknowledgement.
TimeSpan quake_until(Player& quaker, const std::function<bool()>& condition) {
  TimeSpan longest{};
  for (const auto start = Clock::now(); !condition();) {
    const auto cast_at = Clock::now();
    if (cast_at - start > 60s) throw std::runtime_error("quaked for a minute in vain");
    quaker.cast(quake, quaker.id());
    quaker.wait_until_acknowledged();
    longest = std::max(longest, Clock::now() - cast_at);
  }
  return longest;
}

TEST(TimedPressure, ClientsThatNeverReadAreSentNoMoreAndThenDropped) {
  const int count = sized(50, 200);
  Site site({"--behind-seconds", "3", "--heartbeat-seconds", "100"});
  Node& node = site.node(0);
  Player quaker(site.gateway(), "quaker");
  quaker.join("swarm");
  std::deque<RawPlayer> non_readers;
  for (int i = 0; i < count; ++i) {
    non_readers.emplace_back(site.gateway()).log_in(fmt::format("deaf{}", i));
    non_readers.back().send([](auto out) { out.initJoinByName().setName("swarm"); });
  }
  const auto dropped = [&] { return metric(node, R"(goodbyes_total{reason="tooSlow"})"); };
  const auto sent_to_non_readers = [&] {
    const double sent = metric(node, "sent_bytes_total");
    return sent - static_cast<double>(quaker.client().bytes_received());
  };
  quake_until(quaker, [&] { return metric(node, "clients_behind") + dropped() >= count; });
  const double sent_before = sent_to_non_readers();
  const TimeSpan longest = quake_until(quaker, [&] { return dropped() == count; });

  EXPECT_LT(sent_to_non_readers() - sent_before, 500'000)
      << "less than half a second of one client";
  EXPECT_LT(ms_of(longest), 500);
  EXPECT_EQ(quaker.disconnects(), 0);
  EXPECT_TRUE(eventually([&] { return metric(node, "connections") == 1; }));
}

TEST(Pressure, AClientThatFallsBehindSkipsToAFreshSnapshot) {
  Site site({"--behind-seconds", "100", "--heartbeat-seconds", "100"});
  Player quaker(site.gateway(), "quaker");
  quaker.join("swarm");
  RawPlayer slow(site.gateway());
  slow.log_in("slow");
  slow.join("swarm");
  slow.inbox().next(Message::SNAPSHOT);
  quake_until(quaker, [&] { return metric(site.node(0), "clients_behind") == 1; });
  const std::uint64_t behind_at = quaker.tick();
  quake_until(quaker, [&] { return quaker.tick() > behind_at + 5; });

  EXPECT_GT(slow.inbox().next(Message::SNAPSHOT).getSnapshot().getTick(), behind_at + 5);
  EXPECT_FALSE(slow.is_closed());
  EXPECT_EQ(metric(site.node(0), "clients_behind"), 0);
}

TEST(Pressure, APeerThatStopsReadingFillsNoMoreThanItsLimit) {
  constexpr double limit = 2048 << 10;
  Site site({"--peer-backlog-kib", "2048"}, 2);
  Player quaker(site.gateway(), "quaker");
  quaker.join("swarm");
  site.move(quaker.client().room(), site.node(0));
  Player bob(site.gateway(1), "bob");
  bob.join("swarm");
  site.pause_outside_a_write(site.node(1));

  double peak = 0;
  quake_until(quaker, [&] {
    const double queued = metric(site.node(0), "link_queue_bytes");
    peak = std::max(peak, queued);
    return peak > limit / 8 && queued < peak / 2;
  });
  EXPECT_LT(peak, limit * 1.25);
  EXPECT_EQ(quaker.disconnects(), 0);
  site.node(1).process().resume();
  EXPECT_EQ(bob.refusal_of(bob.client().chat("back")), "");
}

TEST(Pressure, FiveHundredDeathsInATickDropNobody) {
  Site site({}, 2);
  std::deque<Player> players;
  for (int i = 0; i < 6; ++i) {
    players.emplace_back(site.gateway(i % 2), fmt::format("p{}", i)).join("horde");
  }
  Player& killer = players[0];
  killer.cast(quake, killer.id());
  wait_for("500 rewards", [&] { return gold_announced(killer) == 500; });
  for (Player& player : players) {
    EXPECT_TRUE(player.mirror_is_true());
    EXPECT_EQ(player.world().counts().deaths, 500);
    EXPECT_EQ(player.disconnects(), 0);
  }
  EXPECT_EQ(site.balance("p0", "gold"), 500);
}

// The short run lowers the threshold, so that a small load is already too much.
TEST(TimedPressure, AnOverloadedNodeRefusesNewPlayersAndKeepsItsTickRate) {
  Cluster cluster({.options = {"--guests", "--loops", "1", "--busy-percent", sized("5", "80")}});
  Player ann(cluster.node(0).gateway(), "ann");
  ann.join("bench-rooms");
  Process bench(cluster.bench_command({"--sessions", sized("2000", "15000"), "--ramp",
                                       sized("3", "20"), "--seconds", "0", "--warm-up", "0"}));
  wait_for(
      "the whole offer", [&] { return bench.err().find("measuring") != std::string::npos; }, 90s);

  ASSERT_TRUE(ann.mirror_is_true());
  const auto start = Clock::now();
  const std::uint64_t first_tick = ann.tick();
  pass_time(3s);
  ASSERT_TRUE(ann.mirror_is_true());
  EXPECT_NEAR(ann.tick() - first_tick, bots::to_seconds(Clock::now() - start) * 20, 4);
  EXPECT_EQ(ann.disconnects(), 0);

  const Json report = bench.terminate().json();
  EXPECT_GT(report["turned_away"], 0);
  EXPECT_EQ(report["disconnects"], 0);
}

}  // namespace
}  // namespace troupe::harness

// Many clients at the same moment.
#include <sched.h>
#include <sys/resource.h>

#include <deque>
#include <iostream>

#include "cluster/support/certificate.hpp"
#include "safety/site.hpp"

namespace troupe::harness {
namespace {

/// Real clients, which log in and resume and do nothing else.
class ClientCrowd final : private bots::Client::Listener {
 public:
  ClientCrowd(const bots::Gateway& gateway, int count) {
    rlimit files{};
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
    bots::Client::Listener& listener = *this;
    for (int i = 0; i < count; ++i) {
      const bots::ClientOptions options{.gateways = {gateway}, .guest = fmt::format("p{}", i)};
      clients_.emplace_back(loop(), options, listener, Clock::now());
    }
  }

  void wait_until_welcomed(std::size_t times) {
    const auto is_over = [&] { return welcomes_ >= times * clients_.size() || !endings_.empty(); };
    wait_for("every welcome", is_over, 60s);
  }

  void reconnect() {
    for (bots::Client& client : clients_) client.reconnect();
  }

  /// How many clients have given up, by their reason.
  const std::map<std::string, int>& endings() const { return endings_; }

 private:
  void on_message(Message::Reader message) override { welcomes_ += message.isWelcome() ? 1 : 0; }
  void on_disconnect(const bots::Ending& /*ending*/) override {}
  void on_end(const bots::Ending& ending) override { ++endings_[ending.reason]; }

  std::size_t welcomes_ = 0;
  std::map<std::string, int> endings_;
  std::deque<bots::Client> clients_;
  Repeat updates_{100ms, [this] {
                    for (bots::Client& client : clients_) client.update(Clock::now());
                  }};
};

/// Pins the command to the first or the last of the cores that this process may use.
Words on_one_core(const Words& command, bool is_first) {
  cpu_set_t allowed;
  sched_getaffinity(0, sizeof allowed, &allowed);
  std::vector<int> cores;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &allowed)) cores.push_back(core);
  }
  const int core = is_first ? cores.front() : cores.back();
  return Words{"/usr/bin/taskset", "-c", std::to_string(core)} + command;
}

TEST(TimedStorm, AThousandTlsPlayersGetIntoOneCoreWhileTicksStayOnTime) {
  const TempFolder folder;
  make_certificate(folder / "node", {"rsa:2048"});
  const std::string chain = folder / "node.crt";
  const std::string key = folder / "node.key";
  Cluster cluster({.options = {"--guests", "--tls-cert", chain, "--tls-key", key},
                   .program = on_one_core(troupe_with({}), true)});
  Node& node = cluster.node(0);
  bots::Gateway gateway = node.gateway();
  gateway.tls = bots::load_trust_store(chain);
  Player ann(gateway, "ann");
  ann.join("bench-rooms");

  const Words bench =
      troupe_with({"bench", "--json", "--connect", to_string(gateway), "--ca", chain, "--sessions",
                   "1000", "--at-once", "1000", "--warm-up", "0", "--seconds", sized("0.2", "5")});
  const Json report = Process(on_one_core(bench, false)).wait().json();
  const std::string metrics = fetch(node, {"GET", "/metrics"}).body;
  const auto phases_within = [&](const char* seconds) {
    const auto bucket = fmt::format(R"(tick_lateness_seconds_bucket{{le="{}"}} )", seconds);
    return std::stod(metrics.substr(metrics.find(bucket)).substr(bucket.size()));
  };
  const double phases = phases_within("+Inf");
  std::cout << fmt::format("all in after {} s; of {} phases, {} began within 10 ms\n",
                           report["all_in_seconds"].dump(), phases, phases_within("0.01"));

  ASSERT_EQ(report["sessions"], 1000) << report;
  EXPECT_LT(report["all_in_seconds"], 4);
  EXPECT_EQ(report["refusals"].value("busy", 0), 0);
  EXPECT_GT(phases_within("0.025"), phases * 0.95);
  EXPECT_EQ(phases_within("0.1"), phases);
  EXPECT_EQ(ann.disconnects(), 0);
}

// The short run has fewer players and a lower limit, so both runs have five times the limit.
TEST(TimedStorm, PlayersWhoResumeFromOneAddressAllGetBack) {
  const int count = sized(1000, 10'000);
  Site site({"--waiting-per-address", sized("200", "2000")});
  ClientCrowd crowd(site.gateway(), count);
  crowd.wait_until_welcomed(1);

  const auto start = Clock::now();
  crowd.reconnect();
  crowd.wait_until_welcomed(2);
  const TimeSpan time = Clock::now() - start;
  std::cout << fmt::format("{} were back after {} ms\n", count, ms_of(time));

  EXPECT_THAT(crowd.endings(), testing::IsEmpty());
  EXPECT_LT(time, 10s);
  EXPECT_TRUE(eventually([&] { return metric(site.node(0), "players") == count; }));
}

TEST(Storm, AClientThatWasTooSlowForItsAddressesLimitMayTryAgain) {
  Site site({"--waiting-per-address", "1", "--loops", "1"});
  RawPlayer first(site.gateway());
  RawPlayer second(site.gateway());
  const auto goodbye = first.inbox().next(Message::GOODBYE).getGoodbye();
  EXPECT_EQ(goodbye.getReason(), "tooManyConnections");
  EXPECT_TRUE(goodbye.getResumable());
}

}  // namespace
}  // namespace troupe::harness

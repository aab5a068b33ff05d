// Many logins or rewards reach a database that is a round trip away, all at once.
#include "failures/support/all.hpp"
#include "failures/support/load.hpp"
#include "failures/support/moves.hpp"
#include "troupe/reason.hpp"

namespace troupe::harness {
namespace {

// The nodes have their default settings, so they may refuse some as `busy`, who then try again.
TEST(LoginStorm, LetsEveryPlayerInAndCostsNoNodeItsLease) {
  Cluster cluster({.nodes = 3,
                   .store = Store::postgresql,
                   .options = {"--guests", "--content", test_content},
                   .round_trip = 2ms});
  const int players = sized(1000, 10'000);
  const std::string count = std::to_string(players);
  const std::string workload = TROUPE_SOURCE_DIR "/tests/fixtures/workloads/idlers.jsonc";
  Process storm(cluster.bench_command({"--workload", workload, "--sessions", count, "--at-once",
                                       count, "--warm-up", "0", "--seconds", "0.1", "--quiet"}));
  const Json report = storm.wait(120s).json();

  EXPECT_EQ(report.at("sessions"), players);
  EXPECT_EQ(report.at("error_reasons"), Json::object());
  EXPECT_EQ(report.at("disconnects"), 0);
  EXPECT_THAT(healthy_nodes_marked_dead(cluster), IsEmpty());
  fmt::print("{} logins with a join a second; refusals: {}\n",
             report.at("logins_per_second").dump(), report.at("refusals").dump());
}

TEST(TimedStorms, ARoomMovesWithAShortPauseWhileOthersLogInAndBattle) {
  Testbed bed({.store = Store::postgresql, .round_trip = 2ms});
  Player ann(bed.node(0).gateway(), "ann");
  const auto yard = ann.join("yard").getRoom().getId();
  use(ann, skill::cut);
  Crowd crowd(bed, "visitors", 100, {.verifies = false});
  expect_short_pauses_in_moves(bed, ann, yard, sized(10, 100));
  EXPECT_THAT(crowd.stop(Loss::nothing), IsEmpty());
  EXPECT_GT(crowd.report().at("logins"), 200);
}

TEST(TimedStorms, LoginsWorkSoonAfterADatabaseRestartInWhichRewardsPiledUp) {
  Testbed bed({.nodes = 1, .store = Store::postgresql, .round_trip = 500us});
  Node& host = bed.node(0);
  Crowd crowd(bed, "hunters", sized(100, 400), {.verifies = false});
  Node& other = bed.add_node();
  const auto rewards_stored = [&] { return bed.count("ledger WHERE item = 'gold'"); };
  const int pile = sized(1000, 10'000);

  // Some casts miss, when two bots go for one monster. The bots stand still when the database is
  // back, so that the ledger gains only what has piled up.
  const auto stored_before = rewards_stored();
  bed.postgres().stop();
  const Ports ports;
  Process starting(
      troupe_with({"serve", "--name", "late", "--port", std::to_string(ports.first()), "--data",
                   bed.data(), "--content", test_content, "--store", bed.postgres().url()}));
  const double enough_casts = metric(host, "inputs_total") + 1.5 * pile;
  wait_for("kills", [&] { return metric(host, "inputs_total") >= enough_casts; }, 60s);
  crowd.process().pause();
  EXPECT_TRUE(starting.running());
  bed.postgres().start();

  const auto back_at = Clock::now();
  Player ann(other.gateway(), "ann");
  wait_for("a join",
           [&] { return ann.outcome_of(ann.client().join("yard")) != reason::store_unavailable; });
  ann.wait_until_in_room();
  const auto took = ms_of(Clock::now() - back_at);
  print_measured("ms until a login with a join works", {took});
  EXPECT_LT(took, 3000);

  wait_for("the rewards", [&] { return rewards_stored() >= stored_before + pile; });
  print_measured("ms until the rewards are stored", {ms_of(Clock::now() - back_at)});
  crowd.process().resume();
  starting.wait_until_ready();
  EXPECT_THAT(crowd.stop(Loss::nothing), IsEmpty());
  EXPECT_THAT(healthy_nodes_marked_dead(bed), IsEmpty());
}

}  // namespace
}  // namespace troupe::harness

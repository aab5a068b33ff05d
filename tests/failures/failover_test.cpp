// A node goes away under thousands of players, with the database a round trip away.
#include "failures/support/all.hpp"
#include "failures/support/load.hpp"

namespace troupe::harness {
namespace {

/// A room counts once its new owner has restored it and has stored that.
void wait_until_running(Testbed& bed, int rooms, TimeSpan timeout = default_timeout) {
  const auto all_run = [&] {
    if (total_of(bed, "rooms") == rooms && bed.count("rooms WHERE is_running = 0") == 0) {
      return true;
    }
    pass_time(20ms);  // Asking costs the nodes time too.
    return false;
  };
  wait_for("all rooms to run", all_run, timeout);
}

/// Each bot acts once a second, so in a large crowd some input waits for all of an outage.
double longest_wait_ms(const Crowd& crowd) {
  return crowd.report().at("latency_ms").at("max");
}

TEST(TimedFailover, AKilledRoomHostPausesOnlyItsOwnRoomsAndDisconnectsNobody) {
  Testbed bed({.nodes = 0, .store = Store::postgresql, .round_trip = 2ms});
  Node& survivor = bed.add_node({"--role", "rooms"});
  Node& victim = bed.add_node({"--role", "rooms"});
  const std::vector gateways{bed.add_node({"--role", "gateway"}).gateway(),
                             bed.add_node({"--role", "gateway"}).gateway()};
  const int players = sized(300, 3000);
  Crowd crowd(bed, "idlers", players, {.gateways = gateways, .verifies = false});
  Player ann(gateways[0], "ann");
  const auto yard = ann.join("yard").getRoom().getId();
  bed.move(yard, survivor);
  const auto epoch = bed.epoch_of(yard);
  wait_for_epoch(ann, epoch);
  use(ann, skill::cut);
  ASSERT_GT(metric(victim, "rooms"), 0);

  const PauseMeter pauses(ann);
  victim.process().kill();
  wait_until_running(bed, players / 50 + 1);
  wait_for_ticks(ann, 80);  // Longer than a lease, in which a stalled node would be marked dead.

  print_measured("ms that the other host's room paused", {pauses.longest_ms()});
  EXPECT_LT(pauses.longest_ms(), 500);
  EXPECT_EQ(ann.client().epoch(), epoch);
  EXPECT_THAT(crowd.stop(Loss::nothing), IsEmpty());
  EXPECT_EQ(crowd.report().at("disconnects"), 0);
  EXPECT_THAT(healthy_nodes_marked_dead(bed), IsEmpty());
  print_measured("ms that an input waited", {std::llround(longest_wait_ms(crowd))});
}

TEST(TimedFailover, AStoppedNodeHandsOverItsBattlesWithinFiveSeconds) {
  Testbed bed({.nodes = 3, .store = Store::postgresql, .round_trip = 2ms});
  const int battles = sized(300, 3000);
  Crowd crowd(bed, "vigils", battles, {.verifies = false});

  const auto stopped_at = Clock::now();
  EXPECT_EQ(bed.node(0).process().terminate().exit_code, 0);
  wait_until_running(bed, battles);
  wait_for("all players", [&] { return total_of(bed, "players") == battles; });
  const auto took = ms_of(Clock::now() - stopped_at);

  print_measured("ms until the node has gone and all play elsewhere", {took});
  EXPECT_LT(took, 5000);
  EXPECT_THAT(crowd.stop(Loss::nothing), IsEmpty());
  EXPECT_EQ(crowd.report().at("recovered_inputs"), 0);
  EXPECT_THAT(healthy_nodes_marked_dead(bed), IsEmpty());
}

TEST(TimedFailover, AKilledNodesBattlesArePlayedAgainWithinTwoSeconds) {
  Testbed bed({.nodes = 3, .store = Store::postgresql, .round_trip = 500us});
  const int battles = sized(300, 3000);
  Crowd crowd(bed, "vigils", battles, {.verifies = false});
  wait_for("inputs", [&] { return total_of(bed, "inputs_total") > 2 * battles; });

  const auto killed_at = Clock::now();
  bed.node(0).process().kill();
  wait_until_running(bed, battles);
  wait_for("all players", [&] { return total_of(bed, "players") == battles; });
  const auto took = ms_of(Clock::now() - killed_at);

  EXPECT_THAT(crowd.stop(Loss::nothing), IsEmpty());
  print_measured("ms until all rooms run and all players are connected", {took});
  print_measured("ms that an input waited", {std::llround(longest_wait_ms(crowd))});
  EXPECT_LT(took, 2000);
  EXPECT_LT(longest_wait_ms(crowd), 2000);
  EXPECT_THAT(healthy_nodes_marked_dead(bed), IsEmpty());
}

// So that a small machine holds them, these rooms tick once a second, and their players are away
// within a long grace.
TEST(TimedFailover, AKilledNodesShareOfVeryManyRoomsRunsAgainWithinFiveSeconds) {
  const TempFolder content;
  std::filesystem::copy(test_content, content.path(), std::filesystem::copy_options::recursive);
  std::string blueprints = read_file(content / "rooms.csv");
  const std::string vigil = "vigil,battle,maps/open.txt,";
  write_file(content / "rooms.csv",
             blueprints.replace(blueprints.find(vigil + "200") + vigil.size(), 3, "1000"));
  Testbed bed({.nodes = 3,
               .store = Store::postgresql,
               .options = {"--grace-seconds", "3600"},
               .content = content.path(),
               .round_trip = 500us});
  const int rooms = sized(2000, 50'000);
  const int wave = sized(1000, 5000);
  for (int opened = 0; opened < rooms; opened += wave) {
    const CrowdOptions options{.verifies = false, .prefix = fmt::format("wave{}", opened)};
    Crowd(bed, "sleepers", wave, options).process().kill();
  }
  wait_for("the players to go", [&] { return total_of(bed, "players") == 0; });
  wait_until_running(bed, rooms);
  for (Node& node : bed.nodes()) EXPECT_GT(metric(node, "rooms"), rooms / 4);
  Node& fullest =
      *std::ranges::max_element(bed.nodes(), {}, [](Node& node) { return metric(node, "rooms"); });

  const auto killed_at = Clock::now();
  fullest.process().kill();
  wait_until_running(bed, rooms, 60s);
  const auto took = ms_of(Clock::now() - killed_at);

  print_measured("ms until all rooms run", {took});
  EXPECT_LT(took, 5000);
  EXPECT_THAT(healthy_nodes_marked_dead(bed), IsEmpty());
}

TEST(TimedFailover, AKilledGatewaysPlayersAreAllBackWithinTenSeconds) {
  Testbed bed({.nodes = 2, .store = Store::postgresql, .round_trip = 500us});
  Node& gateway = bed.add_node({"--role", "gateway"});
  const int players = sized(1000, 10'000);
  Crowd crowd(bed, "idlers", players, {.gateways = {gateway.gateway()}, .verifies = false});
  ASSERT_EQ(metric(gateway, "players"), players);

  const auto killed_at = Clock::now();
  gateway.process().kill();
  const auto all_are_back = [&] {
    pass_time(20ms);
    return total_of(bed, "players") == players;
  };
  wait_for("all players", all_are_back, 60s);
  const auto took = ms_of(Clock::now() - killed_at);

  EXPECT_THAT(crowd.stop(Loss::nothing), IsEmpty());
  print_measured("ms until all are connected", {took});
  print_measured("ms that an input waited", {std::llround(longest_wait_ms(crowd))});
  EXPECT_LT(took, 10'000);
  EXPECT_LT(longest_wait_ms(crowd), 10'000);
  EXPECT_EQ(crowd.report().at("resumes"), players);
  EXPECT_THAT(healthy_nodes_marked_dead(bed), IsEmpty());
}

}  // namespace
}  // namespace troupe::harness

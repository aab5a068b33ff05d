#include "failures/support/all.hpp"

#include "failures/support/dumps.hpp"

namespace troupe::harness {
namespace {

using Restarts = OnEachStore;
TROUPE_ON_EACH_STORE(Restarts);

void restart_each_in_turn(Testbed& bed, int bots) {
  for (Node& node : bed.nodes()) {
    restart(node);
    bed.wait_until_linked();
    wait_for("the bots", [&] { return bed.count("accounts WHERE gateway <> 0") == bots; });
  }
}

TEST(Sigterm, MovesAHundredRoomsThroughASlowDatabaseAndExitsOnTime) {
  Testbed bed({.nodes = 0, .store = Store::postgresql});
  Relay relay(bed.postgres().port());
  const Words through_relay{"--store", Postgres::url_at(relay.port())};
  Node& leaver = bed.add_node(through_relay);
  Crowd crowd(bed, "vigils", 100);
  Node& heir = bed.add_node(through_relay);
  bed.wait_until_linked();
  relay.set_delay(5ms);

  const auto start = Clock::now();
  EXPECT_EQ(leaver.process().terminate().exit_code, 0);
  fmt::print("it took {} ms to stop\n", ms_of(Clock::now() - start));
  EXPECT_EQ(bed.count("rooms WHERE epoch = 2 AND crashes = 0"), 100);
  relay.set_delay(0ms);
  wait_for("the rooms and the bots", [&] {
    return bed.count("rooms WHERE is_running = 1") == 100 &&
           bed.count("accounts WHERE gateway <> 0") == 100;
  });
  EXPECT_EQ(bed.generation_of(heir), 1);

  // Bots that are stopped have little time to leave, so they leave by a node without the relay.
  bed.add_node();
  bed.admin_json({"drain", heir.name()});
  wait_for("the bots", [&] { return bed.count("accounts WHERE gateway <> 0") == 100; });
  EXPECT_THAT(crowd.stop(Loss::nothing), IsEmpty());
}

TEST(Sigterm, ExitsOnTimeEvenWithoutADatabase) {
  Testbed bed({.nodes = 1, .store = Store::postgresql, .options = {"--stop-seconds", "1"}});
  Player ann(bed.node(0).gateway(), "ann");
  ann.join("yard");
  bed.postgres().stop();
  bed.node(0).process().signal(SIGTERM);
  const Finished end = bed.node(0).process().wait(10s);
  EXPECT_EQ(end.exit_code, 1);
  EXPECT_THAT(end.err, HasSubstr("without a full drain"));
}

TEST_P(Restarts, OfEachNodeInTurnLoseNoSessionAndNoInput) {
  Testbed bed({.nodes = 3, .store = GetParam(), .content = sample_content});
  const int bots = sized(100, 1000);
  Crowd crowd(bed, "rooms", bots);
  restart_each_in_turn(bed, bots);

  EXPECT_THAT(crowd.stop(Loss::nothing), IsEmpty());
  const Json& report = crowd.report();
  EXPECT_EQ(report.at("logins"), bots);
  EXPECT_GE(report.at("resumes"), bots);
  fmt::print("{} inputs, {} resumes, longest gap {} ms\n", report.at("totals").at("inputs").dump(),
             report.at("resumes").dump(), report.at("longest_gap_ms").dump());
  EXPECT_THAT(audit(bed), IsEmpty());
}

TEST_P(Restarts, OfAllNodesAtOnceLoseNoSessionInputOrReward) {
  Testbed bed({.nodes = 3, .store = GetParam()});
  Crowd crowd(bed, "mixed", 40);
  wait_for("rewards", [&] { return bed.count("ledger") > 0; });
  for (Node& node : bed.nodes()) node.process().signal(SIGTERM);
  for (Node& node : bed.nodes()) EXPECT_EQ(node.process().wait().exit_code, 0);
  for (Node& node : bed.nodes()) node.start();
  wait_for("settlements", [&] { return bed.count("ledger WHERE item = 'medal'") >= 10; });

  EXPECT_THAT(crowd.stop(Loss::nothing), IsEmpty());
  EXPECT_THAT(audit(bed) + audit_kills(bed), IsEmpty());
}

TEST_P(Restarts, OntoOtherRulesLoseNoRoomPlayerOrReward) {
  const Rig rig;
  Testbed bed({.nodes = 3, .store = GetParam(), .program = rig.program()});
  const int bots = sized(40, 200);
  Crowd crowd(bed, "mixed", bots);
  wait_for("rewards", [&] { return bed.count("ledger") > 0; });
  rig.raise_rules_version();
  restart_each_in_turn(bed, bots);
  wait_for("settlements", [&] { return bed.count("ledger WHERE item = 'medal'") >= bots / 4; });

  EXPECT_EQ(bed.count("past_rooms WHERE id NOT IN (SELECT room FROM ledger)"), 0);
  EXPECT_THAT(crowd.stop(Loss::nothing), IsEmpty());
  EXPECT_THAT(audit(bed), IsEmpty());
}

TEST(NewerState, WaitsInTheDatabaseRatherThanGoToANodeThatCannotReadIt) {
  const Rig rig;
  Testbed bed({.nodes = 1, .program = rig.program()});
  rig.raise_state_version();
  Node& newer = bed.add_node();
  bed.wait_until_linked();
  Player ann(bed.node(0).gateway(), "ann");
  const auto yard = ann.join("yard").getRoom().getId();
  bed.move(yard, newer);
  use(ann, skill::prick);

  EXPECT_EQ(bed.admin({"move", "yard", "n0"}).exit_code, 1);
  EXPECT_EQ(newer.process().terminate().exit_code, 0);
  EXPECT_EQ(bed.admin_json({"status"}).at("rooms_without_node"), 1);
  newer.start();
  use(ann, skill::prick);
  EXPECT_EQ(ann.self().hp, full_hp - 2);
}

TEST_P(Restarts, ADatabaseOfANewerReleaseIsRefusedUntouched) {
  Testbed bed({.nodes = 1, .store = GetParam()});
  Player(bed.node(0).gateway(), "ann").join("yard");
  bed.node(0).process().terminate();
  bed.query("UPDATE cluster SET version = version + 1, oldest_reader = version + 1");
  const std::string before = dump_of(bed);
  ASSERT_THAT(before, HasSubstr("yard"));

  EXPECT_THAT([&] { bed.node(0).start(); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("a newer release")));
  EXPECT_EQ(dump_of(bed), before);

  // A newer release that has only added to the tables says so.
  bed.query("UPDATE cluster SET oldest_reader = version - 1");
  bed.node(0).start();
  EXPECT_EQ(bed.rooms().size(), 1);
}

}  // namespace
}  // namespace troupe::harness

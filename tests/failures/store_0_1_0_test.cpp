#include "failures/support/all.hpp"

#include "failures/support/dumps.hpp"

namespace troupe::harness {
namespace {

/// Release 0.1.0 wrote both fixtures. Its node was killed while ann stood in the town, room 4. Her
/// first step is in a checkpoint, and her second only in the journal. bob-0 had won two battles.
struct Store010 : OnEachStore {
  Store010() { load_dump(bed, released_dump(bed, "0.1.0")); }

  Testbed bed{{.nodes = 0, .store = GetParam(), .content = sample_content}};
};
TROUPE_ON_EACH_STORE(Store010);

// Release 0.1.0 wrote this one too. ann had killed a monster. Her last two steps came after the
// last periodic checkpoint, and before the node was stopped.
TEST(StoppedStore010, OpensWithEveryStep) {
  Testbed bed({.nodes = 0, .content = sample_content});
  load_dump(bed, fixture_path("store-0.1.0-stopped.sql"));
  Player ann(bed.add_node().gateway(), "ann");
  ann.wait_until_in_room();
  EXPECT_EQ(ann.joined().getRoom().getId(), 1U);
  EXPECT_EQ(ann.joined().getRewoundEpoch(), 0U);
  EXPECT_EQ(ann.self().cell, (grid::Cell{5, 4}));
  EXPECT_EQ(bed.admin_json({"player", "ann"})["gold"], 5);
}

// The journal after that checkpoint was written under other rules.
TEST_P(Store010, OpensAtItsLastCheckpointWithItsSeatsAndRewards) {
  const std::string ledger = "SELECT entry, account, item, amount, paid_at FROM ledger ORDER BY 1";
  const std::string entries = run_sql(bed, ledger);
  const auto id = std::stoul(run_sql(bed, "SELECT player FROM accounts WHERE name = 'ann'"));
  const Node& node = bed.add_node();

  const Json bob = bed.admin_json({"player", "bob-0"});
  EXPECT_EQ(bob["gold"], 1000);
  EXPECT_EQ(bob["level"], 2);
  EXPECT_EQ(run_sql(bed, ledger), entries);

  Player ann(node.gateway(), "ann");
  ann.wait_until_in_room();
  EXPECT_EQ(ann.client().player(), id);
  EXPECT_EQ(ann.joined().getRoom().getId(), 4U);
  EXPECT_EQ(ann.joined().getRewoundEpoch(), ann.joined().getEpoch());
  EXPECT_EQ(ann.self().cell, (grid::Cell{22, -10}));

  Player cat(node.gateway(), "cat");
  EXPECT_EQ(cat.join("town").getRoom().getId(), 4U);
  EXPECT_EQ(bed.rooms().at(0).at("players"), 2);
}

TEST_P(Store010, GoesOnNumberingItsRoomsAndItsLedger) {
  bed.add_node();
  const Process bot(bed.bench_command({"--workload", "churn", "--sessions", "1"}));
  std::string first_new;
  wait_for("a new entry", [&] {
    first_new =
        run_sql(bed, "SELECT entry, room FROM ledger WHERE entry > 4 ORDER BY entry LIMIT 1");
    return !first_new.empty();
  });
  ASSERT_THAT(first_new, testing::StartsWith("5|"));
  EXPECT_GT(std::stoll(first_new.substr(2)), 4);
}

TEST_P(Store010, HasItsNamesSearchedAndItsLogInSentencesHoweverLongThatTakes) {
  // As with a million accounts, one statement takes longer than a database may otherwise be silent.
  if (!bed.is_on_sqlite()) {
    run_sql(bed, R"(CREATE FUNCTION be_slow() RETURNS trigger LANGUAGE plpgsql
                 AS $$ BEGIN PERFORM pg_sleep(2.6); RETURN NULL; END $$;
               CREATE TRIGGER be_slow BEFORE UPDATE ON accounts
                 WHEN (current_setting('application_name') LIKE '% start') EXECUTE FUNCTION be_slow())");
  }
  run_sql(bed, "INSERT INTO accounts (name, is_guest) VALUES ('Émile', 1)");
  run_sql(bed, R"(INSERT INTO actions VALUES
             (1, 1000, '10.0.0.1', 'POST /api/players/%C3%89mile/ban?minutes=60&reason=spam', 200),
             (2, 2000, '10.0.0.1', 'POST /api/announce Back soon', 503))");
  bed.add_node();
  EXPECT_EQ(bed.admin_json({"players", "éMILE"})["players"].at(0)["name"], "Émile");
  EXPECT_EQ(bed.admin_json({"log", "émile"})["entries"].at(0)["text"],
            "Banned Émile for 60 min: spam");
  const Json log = bed.admin_json({"log", "--source", "operators"});
  EXPECT_EQ(log["entries"].at(0)["text"], "Tried to announce to every player: Back soon");
  EXPECT_EQ(log["actions"].at(0)["action"], "POST /api/announce Back soon");
}

TEST_P(Store010, KeepsTheSeatsOfPlayersWhoAreBetweenRooms) {
  run_sql(bed, R"(INSERT INTO accounts (name, is_guest, room, has_entered, other_room)
                  VALUES ('leaving', 1, 4, 1, 7), ('arriving', 1, 4, 0, 8))");
  bed.add_node();
  EXPECT_EQ(run_sql(bed, R"(SELECT name, next_room, previous_room FROM accounts
                            WHERE name LIKE '%ing' ORDER BY name)"),
            "arriving|0|8\nleaving|7|0\n");
}

TEST_P(Store010, ThatRejectsTheUpgradeEndsTheStartWithTheCause) {
  run_sql(bed, bed.is_on_sqlite()
                   ? R"(CREATE TRIGGER frozen BEFORE UPDATE ON accounts
                        BEGIN SELECT RAISE(ABORT, 'frozen_accounts'); END)"
                   : "ALTER TABLE accounts ADD CONSTRAINT frozen_accounts CHECK (FALSE) NOT VALID");
  run_sql(bed, "UPDATE nodes SET state = 'dead'");
  const std::string before = dump_of(bed);
  EXPECT_THAT([&] { bed.add_node(); },
              testing::ThrowsMessage<std::runtime_error>(testing::AllOf(
                  HasSubstr("rejects this node's start"), HasSubstr("frozen_accounts"))));
  EXPECT_EQ(dump_of(bed), before);
}

TEST_P(Store010, IsRefusedUntouchedWhileANodeOfVersion010IsAlive) {
  const auto set_lease = [&](std::int64_t until_ms) {
    run_sql(bed, fmt::format("UPDATE nodes SET lease_until = {}", until_ms));
  };
  const auto renew_lease = [&] {
    set_lease((std::chrono::system_clock::now() + 3s).time_since_epoch() / 1ms);
  };
  if (bed.is_on_sqlite()) run_sql(bed, "PRAGMA journal_mode = WAL");
  set_lease(0);
  const std::string before = dump_of(bed);

  renew_lease();
  const Ports ports;
  Process node(troupe_with(
      {"serve", "--data", bed.data(), "--port", std::to_string(ports.first()), "--store",
       bed.is_on_sqlite() ? bed.data() + "/troupe.db" : bed.postgres().url()}));
  wait_for("the new node to give up", [&] {
    pass_time(200ms);
    renew_lease();
    return !node.running();
  });
  EXPECT_EQ(node.wait().exit_code, 1);
  EXPECT_THAT(node.err(), testing::HasSubstr("0.1.0"));
  set_lease(0);
  EXPECT_EQ(dump_of(bed), before);

  Player ann(bed.add_node().gateway(), "ann");
  ann.wait_until_in_room();
}

}  // namespace
}  // namespace troupe::harness

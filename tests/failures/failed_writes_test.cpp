#include "failures/support/all.hpp"

#include <sys/resource.h>

#include "failures/support/outage.hpp"

namespace troupe::harness {
namespace {

using FailedWrites = OnEachStore;
TROUPE_ON_EACH_STORE(FailedWrites);

TEST_P(FailedWrites, ARejectedRecordFailsItsRoomAndTheRestIsStored) {
  Testbed bed({.nodes = 1, .store = GetParam()});
  bed.query(bed.is_on_sqlite()
                ? R"(CREATE TRIGGER not_ann BEFORE INSERT ON ledger WHEN NEW.account = 'ann'
                     BEGIN SELECT RAISE(ABORT, 'not_ann'); END)"
                : "ALTER TABLE ledger ADD CONSTRAINT not_ann CHECK (account <> 'ann')");
  std::deque<Player> others;
  for (const char* name : {"bob", "cat", "dan"}) {
    others.emplace_back(bed.node(0).gateway(), name).create("yard");
  }
  Player ann(bed.node(0).gateway(), "ann");
  const auto anns_yard = ann.create("yard").getRoom().getId();

  // After an outage, all these rewards are in one batch.
  DatabaseOutage outage(bed);
  wait_for("the node to notice", [&] { return !is_ready(bed.node(0)); });
  ann.refusal_of(strike_dummy(ann));
  for (Player& other : others) other.refusal_of(strike_dummy(other));
  outage.end();

  EXPECT_EQ(reason_of(ann.inbox().next(Message::LEFT)), "roomFailed");
  for (Player& other : others) {
    other.inbox().next(Message::REWARD);
    EXPECT_EQ(bed.balance(other.client().account(), "gold"), gold_of_a_dummy);
    use(other, skill::prick);
  }
  const Json failed = bed.admin_json({"status"}).at("failed_rooms");
  ASSERT_EQ(failed.size(), 1);
  EXPECT_EQ(failed[0].at("id"), anns_yard);
  EXPECT_THAT(failed[0].at("failure").get<std::string>(), HasSubstr("not_ann"));
  EXPECT_EQ(gold_announced(ann), 0);
  EXPECT_EQ(bed.generation_of(bed.node(0)), 1);
  ann.join("hall");
}

TEST_P(FailedWrites, ARoomWithTooManyUnstoredRewardsGoesOnAfterJournalsWereDropped) {
  constexpr int coins_of_a_jackpot = 110'000;
  const Rig rig;
  Words options{"--store-backlog-kib", "2", "--grace-seconds", "600"};
#ifdef __SANITIZE_THREAD__
  // A transaction may be idle for a third of the lease. This build needs longer to prepare so many.
  options = options + Words{"--lease-seconds", "15"};
#endif
  Testbed bed({.nodes = 1, .store = GetParam(), .options = options, .program = rig.program()});
  Node& node = bed.node(0);
  std::optional<Player> ann(std::in_place, node.gateway(), "ann");
  Player bob(node.gateway(), "bob");
  const auto jackpot = ann->join("jackpot").getRoom().getId();
  bob.join("yard");

  DatabaseOutage outage(bed);
  wait_for("the node to notice", [&] { return !is_ready(node); });
  use(*ann, skill::prick);
  ann.reset();  // She is spared so many announcements.
  const std::size_t logged = node.process().err().size();
  wait_for("the journals to be dropped", [&] {
    use(bob, skill::prick);
    return node.process().err().find("dropping the journals", logged) != std::string::npos;
  });
  outage.end();

  const auto start = Clock::now();
  wait_for(
      "the rewards",
      [&] {
        pass_time(50ms);
        return bed.balance("ann", "coin") == coins_of_a_jackpot;
      },
      90s);
  fmt::print("they were stored after {} ms\n", ms_of(Clock::now() - start));
  Player(node.gateway(), "cat").join(jackpot);
  EXPECT_EQ(bed.count("ledger"), coins_of_a_jackpot);
  EXPECT_EQ(bed.epoch_of(jackpot), 1);
  EXPECT_EQ(bed.generation_of(node), 1);
}

/// Ann plays through n0, in a room on the last node. Each node has a database user of its own name.
struct NodeThatCannotStore : testing::Test {
  void start(int nodes) {
    for (int i = 0; i < nodes; ++i) {
      bed.query(fmt::format("CREATE ROLE n{} LOGIN SUPERUSER", i));
      bed.add_node(
          {"--store", fmt::format("postgresql://n{}@127.0.0.1:{}/postgres", i, relay.port())});
    }
    relay.set_delay(default_round_trip() / 2);
    bed.wait_until_linked();
    yard = ann.emplace(bed.node(0).gateway(), "ann").join("yard").getRoom().getId();
    bed.move(yard, bed.nodes().back());
    use(*ann, skill::cut);
    epoch = bed.epoch_of(yard);
  }

  /// Their leases are still renewed.
  void fail_journal_writes_of(const std::string& users) {
    bed.postgres().query(fmt::format(R"(
      CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
      CREATE TRIGGER fail BEFORE INSERT ON journal FOR EACH ROW WHEN (session_user IN ({}))
        EXECUTE FUNCTION fail())",
                                     users));
  }

  void expect_the_room_to_stay_until(const std::function<void()>& end_the_fault) {
    ann->refusal_of(strike_dummy(*ann));
    wait_for_ticks(*ann, 200);  // Over three leases.
    EXPECT_EQ(gold_announced(*ann), 0);
    end_the_fault();
    ann->inbox().next(Message::REWARD);
    EXPECT_EQ(bed.epoch_of(yard), epoch);
    EXPECT_EQ(bed.count("nodes WHERE state = 'dead'"), 0);
    EXPECT_EQ(bed.balance("ann", "gold"), gold_of_a_dummy);
    EXPECT_EQ(ann->disconnects(), 0);
  }

  Testbed bed{{.nodes = 0, .store = Store::postgresql}};
  Relay relay{bed.postgres().port()};
  std::optional<Player> ann;
  std::uint64_t yard = 0;
  std::int64_t epoch = 0;
};

TEST_F(NodeThatCannotStore, GivesUpItsRoomsWhileAnotherCan) {
  start(2);
  fail_journal_writes_of("'n1'");
  strike_dummy(*ann);
  ann->inbox().next(Message::REWARD, 30s);
  EXPECT_EQ(bed.owner_of(yard).name(), "n0");
  EXPECT_EQ(bed.balance("ann", "gold"), gold_of_a_dummy);
  EXPECT_EQ(bed.generation_of(bed.node(0)), 1);
  EXPECT_THAT(audit(bed), IsEmpty());
}

TEST_F(NodeThatCannotStore, KeepsThemIfItIsTheLast) {
  start(1);
  fail_journal_writes_of("'n0'");
  expect_the_room_to_stay_until([&] { bed.query("DROP TRIGGER fail ON journal"); });
}

TEST_F(NodeThatCannotStore, KeepsThemIfNoOtherCanEither) {
  start(2);
  Player bob(bed.node(0).gateway(), "bob");
  bed.move(bob.join("hall").getRoom().getId(), bed.node(0));
  fail_journal_writes_of("'n0', 'n1'");
  use(bob, skill::prick);
  expect_the_room_to_stay_until([&] { bed.query("DROP TRIGGER fail ON journal"); });
}

TEST_F(NodeThatCannotStore, KeepsThemIfTheOtherIsOnlyIdle) {
  start(2);
  fail_journal_writes_of("'n0', 'n1'");
  expect_the_room_to_stay_until([&] { bed.query("DROP TRIGGER fail ON journal"); });
}

TEST_F(NodeThatCannotStore, KeepsThemWhileItOnlyWaitsForALock) {
  start(2);
  const auto holder = bed.connect();
  holder->query("SET idle_in_transaction_session_timeout = 0");
  holder->begin();
  holder->query("LOCK TABLE balances IN SHARE MODE");
  expect_the_room_to_stay_until([&] { holder->commit(); });
}

// Past the limit on a file's size a write fails.
TEST(NodeThatCannotStoreOnSqlite, GivesUpItsRoomsWhileAnotherCan) {
  Testbed bed;
  Player ann(bed.node(0).gateway(), "ann");
  const auto yard = ann.join("yard").getRoom().getId();
  bed.move(yard, bed.node(1));
  use(ann, skill::prick);
  const rlimit no_writes{0, RLIM_INFINITY};
  ASSERT_EQ(prlimit(bed.node(1).process().pid(), RLIMIT_FSIZE, &no_writes, nullptr), 0);

  strike_dummy(ann);
  ann.inbox().next(Message::REWARD);
  EXPECT_EQ(bed.owner_of(yard).name(), "n0");
  EXPECT_EQ(bed.balance("ann", "gold"), gold_of_a_dummy);
}

}  // namespace
}  // namespace troupe::harness

#include "failures/support/all.hpp"

#include <sys/resource.h>

#include "failures/support/outage.hpp"

namespace troupe::harness {
namespace {

using Outages = OnEachStore;
TROUPE_ON_EACH_STORE(Outages);

/// Ann kills a dummy while the database is away, in a room on another node than her gateway.
void expect_play_to_go_on(Testbed& bed, const std::function<void()>& take_store_away,
                          const std::function<void()>& bring_it_back) {
  Player ann(bed.node(0).gateway(), "ann");
  const auto yard = ann.join("yard").getRoom().getId();
  bed.move(yard, bed.node(1));
  use(ann, skill::cut);
  const auto epoch = bed.epoch_of(yard);

  take_store_away();
  EXPECT_EQ(ann.refusal_of(strike_dummy(ann)), "");
  RawPlayer bob(bed.node(0).gateway());
  bob.send_bytes(guest_login("bob"));
  EXPECT_EQ(bob.wait_until_closed(), "storeUnavailable");
  EXPECT_EQ(ann.outcome_of(ann.client().join("hall")), "storeUnavailable");
  for (int second = 0; second < sized(4, 60); ++second) {
    use(ann, skill::prick);
    wait_for_ticks(ann, 20);
  }
  EXPECT_EQ(gold_announced(ann), 0);
  EXPECT_TRUE(std::ranges::none_of(bed.nodes(), is_ready));

  bring_it_back();
  ann.inbox().next(Message::REWARD);
  // Longer than a lease, after which the nodes may judge each other again.
  wait_for_ticks(ann, 70);
  EXPECT_TRUE(std::ranges::all_of(bed.nodes(), is_ready));
  EXPECT_EQ(gold_announced(ann), gold_of_a_dummy);
  EXPECT_EQ(bed.balance("ann", "gold"), gold_of_a_dummy);
  EXPECT_EQ(bed.epoch_of(yard), epoch);
  EXPECT_EQ(bed.count("nodes WHERE generation = 1 AND state = 'live'"), 2);
  EXPECT_EQ(ann.disconnects(), 0);
  EXPECT_THAT(audit(bed), IsEmpty());
}

TEST_P(Outages, RoomsPlayOnAndRewardsArriveAfterwardsOnce) {
  Testbed bed({.store = GetParam()});
  std::optional<DatabaseOutage> outage;
  expect_play_to_go_on(bed, [&] { outage.emplace(bed); }, [&] { outage->end(); });
}

// Past the limit on a file's size a write fails, as on a full disk.
TEST(FullDisk, RoomsPlayOnAndRewardsArriveAfterwardsOnce) {
  Testbed bed;
  const auto limit_files_to = [&](rlim_t bytes) {
    const rlimit limit{bytes, RLIM_INFINITY};
    for (Node& node : bed.nodes()) {
      ASSERT_EQ(prlimit(node.process().pid(), RLIMIT_FSIZE, &limit, nullptr), 0);
    }
  };
  expect_play_to_go_on(bed, [&] { limit_files_to(0); }, [&] { limit_files_to(RLIM_INFINITY); });
}

TEST_P(Outages, PastTheBacklogsLimitTheJournalIsDroppedButNoReward) {
  Testbed bed({.nodes = 1,
               .store = GetParam(),
               .options = {"--store-backlog-kib", "2", "--checkpoint-seconds", "1"}});
  Node& node = bed.node(0);
  Player ann(node.gateway(), "ann");
  const auto yard = ann.join("yard").getRoom().getId();
  DatabaseOutage outage(bed);
  ann.refusal_of(strike_dummy(ann));
  int pricks = 0;
  wait_for("the journal to be dropped", [&] {
    use(ann, skill::prick);
    ++pricks;
    return node.process().err().find("dropping the journals") != std::string::npos;
  });
  outage.end();

  ann.inbox().next(Message::REWARD);
  bed.wait_until_stored(yard, ann.tick());
  node.process().kill();
  node.start();
  wait_for_epoch(ann, 2);
  EXPECT_EQ(ann.self().hp, full_hp - pricks);
  EXPECT_EQ(bed.balance("ann", "gold"), gold_of_a_dummy);
  EXPECT_THAT(audit(bed), IsEmpty());
}

TEST(LostConnections, AreReopenedAndCommitsInDoubtPayOnce) {
  Testbed bed({.nodes = 0, .store = Store::postgresql});
  Relay relay(bed.postgres().port());
  for (int i = 0; i < 2; ++i) bed.add_node({"--store", Postgres::url_at(relay.port())});
  bed.wait_until_linked();
  Crowd crowd(bed, "skirmishes", 20);
  const auto settled = [&] { return bed.count("ledger WHERE item = 'medal'"); };

  // The ledger grows as soon as a commit is made, while its answer is still in the relay.
  for (int cuts = 0; cuts < sized(10, 100); ++cuts) {
    relay.set_delay(3ms);
    wait_for("a settlement", [&, before = settled()] { return settled() > before; });
    relay.cut();
    relay.heal();
  }
  relay.set_delay(0ms);
  wait_for("more settlements", [&, before = settled()] { return settled() > before + 40; });
  EXPECT_THAT(crowd.stop(Loss::nothing), IsEmpty());
  EXPECT_EQ(crowd.report().at("settlements"), settled());
  EXPECT_EQ(bed.count("nodes WHERE generation = 1 AND state = 'live'"), 2);
  EXPECT_THAT(audit(bed), IsEmpty());
}

void copy_store(Testbed& from, Testbed& to) {
  if (from.is_on_sqlite()) {
    std::filesystem::create_directory(to.data());
    from.query("VACUUM INTO $1", {to.data() + "/troupe.db"});
    return;
  }
  const std::string dump = to.file("backup.sql");
  for (const Words& command : {Words{"/usr/bin/pg_dump", "--file", dump, from.postgres().url()},
                               Words{"/usr/bin/psql", "--file", dump, to.postgres().url()}}) {
    const Finished result = Process(command).wait();
    ASSERT_EQ(result.exit_code, 0) << result.err;
  }
}

using Backups = OnEachStore;
TROUPE_ON_EACH_STORE(Backups);

TEST_P(Backups, OneTakenUnderLoadStartsAClusterThatAgreesWithItself) {
  Testbed restored({.nodes = 0, .store = GetParam()});
  {
    Testbed bed({.store = GetParam()});
    const Crowd crowd(bed, "mixed", 40);
    wait_for("a settlement", [&] { return bed.count("ledger WHERE item = 'medal'") > 0; });
    copy_store(bed, restored);
  }
  const auto worlds = restored.count("rooms WHERE kind = 'world'");
  const auto entries = restored.count("ledger");
  ASSERT_GT(worlds, 0);
  ASSERT_GT(entries, 0);

  restored.add_node();
  restored.add_node();
  wait_for("the rooms", [&] {
    return restored.count("rooms WHERE kind = 'world' AND is_running = 1") == worlds;
  });
  EXPECT_THAT(audit(restored), IsEmpty());

  Player bot(restored.node(0).gateway(), "bot-2");
  bot.wait_until_in_room();
  EXPECT_EQ(bot.client().room(), restored.player("bot-2").at("room"));
  EXPECT_GE(restored.count("ledger"), entries);
}

}  // namespace
}  // namespace troupe::harness

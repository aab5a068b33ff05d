// What release 0.2.0 has stored must keep opening. This command writes its fixtures:
//
//   TROUPE_WRITE_FIXTURES=1 ./dev test -R Store020.WrittenNow
#include <cstdlib>
#include <filesystem>

#include "failures/support/dumps.hpp"
#include "failures/support/http_api.hpp"
#include "failures/support/post_office.hpp"

namespace troupe::harness {
namespace {

using Store020 = OnEachStore;
TROUPE_ON_EACH_STORE(Store020);

// The rooms, in the order in which fill_store() opens them.
constexpr std::uint64_t stored_yard = 1;
constexpr std::uint64_t stored_battle = 2;
constexpr std::uint64_t stored_post = 3;

/// A cluster without nodes, whose content has one room of each kind.
struct EveryKind {
  explicit EveryKind(Store store) : bed(options(store)) {}

  TestbedOptions options(Store store) const {
    const auto recursive = std::filesystem::copy_options::recursive;
    std::filesystem::copy(fixture_path("every-kind"), content.path(), recursive);
    std::filesystem::copy(fixture_path("mail/scripts"), content / "scripts", recursive);
    return {.nodes = 0,
            .store = store,
            .options = {"--empty-room-seconds", "1", "--checkpoint-seconds", "3600"},
            .content = content.path()};
  }

  TempFolder content;
  Testbed bed;
};

/// Plays on a node and then kills it, so that the last inputs are only in the journals.
void fill_store(Testbed& bed, const std::string& history_file) {
  Node& host = bed.add_node();
  Player ann(host.gateway(), "ann");
  ASSERT_EQ(ann.join("yard").getRoom().getId(), stored_yard);
  for (int kill = 0; kill < 2; ++kill) {
    ASSERT_EQ(ann.refusal_of(strike_dummy(ann)), "");
    ann.inbox().next(Message::REWARD);
  }
  use(ann, skill::prick);
  bed.wait_until_stored(stored_yard, ann.tick());
  ASSERT_EQ(bed.replay(stored_yard, {"--export", history_file}).exit_code, 0);

  Player bob(host.gateway(), "bob");
  ASSERT_EQ(bob.create("vigil").getRoom().getId(), stored_battle);
  ASSERT_EQ(bob.refusal_of(bob.deploy({2, 0})), "");
  bed.wait_until_stored(stored_battle, bob.tick());

  Player cat(host.gateway(), "cat");
  ASSERT_EQ(cat.join("post").getRoom().getId(), stored_post);
  cat.send("remember", "kept");
  cat.send("trade", {{"cat", {{"gold", 3}}}});
  cat.next_message("traded");
  ASSERT_EQ(cat.call("tally/1", "add", 7), 7);
  wait_until_asleep(bed);

  // This node runs no rooms, so the mail that it takes has to wait.
  Node& gateway = bed.add_node({"--role", "gateway"});
  host.process().kill();
  const Json mail{{"to", stored_post}, {"name", "note"}, {"message", 1}};
  ASSERT_EQ(ask_as_backend(bed, gateway, "POST", "mail", mail).status, 200);
  gateway.process().kill();
}

void expect_the_store_to_be_whole(Testbed& bed) {
  EXPECT_EQ(bed.count("checkpoints WHERE is_delta = 1"), 1);
  EXPECT_EQ(bed.count("services WHERE is_awake = 0"), 1);
  EXPECT_EQ(bed.count("inbox"), 1);
  const std::string ledger = "SELECT account, item, amount, paid_at FROM ledger ORDER BY 4, 1, 2";
  const std::string entries = run_sql(bed, ledger);
  const Node& node = bed.add_node();

  Player ann(node.gateway(), "ann");
  ann.wait_until_in_room();
  EXPECT_EQ(ann.client().room(), stored_yard);
  EXPECT_EQ(ann.joined().getRewoundEpoch(), 0U);
  EXPECT_EQ(ann.self().hp, full_hp - 1);
  EXPECT_EQ(std::ranges::count_if(ann.world().creatures(),
                                  [](const auto& entry) { return entry.second.is_alive(); }),
            1 + 78);
  EXPECT_EQ(bed.player("ann").at("gold"), 2 * gold_of_a_dummy);

  Player bob(node.gateway(), "bob");
  bob.wait_until_in_room();
  EXPECT_EQ(bob.client().room(), stored_battle);
  EXPECT_EQ(bob.battle().state().operators.size(), 1U);

  Player cat(node.gateway(), "cat");
  cat.wait_until_in_room();
  wait_for("the mail that waited", [&] { return cat.state().at("got") == 1; });
  EXPECT_EQ(cat.state().at("transfers"), 1);
  EXPECT_EQ(cat.send("balances").at("gold"), 3);
  cat.leave();
  cat.create("cat's", "post");
  EXPECT_EQ(cat.send("recall"), "kept");
  EXPECT_EQ(cat.call("tally/1", "add", 1), 8);

  EXPECT_EQ(run_sql(bed, ledger), entries);
  EXPECT_THAT(audit(bed), IsEmpty());
  // A dump does not say which journal SQLite is to use, and neither does a backup.
  if (bed.is_on_sqlite()) {
    EXPECT_EQ(run_sql(bed, "PRAGMA journal_mode"), "wal\n");
  }
}

void expect_the_history_to_replay(const std::string& file) {
  const Finished replay = run_troupe({"replay", file});
  EXPECT_EQ(replay.exit_code, 0) << replay.err;
  EXPECT_GE(states_reproduced(replay), 2);
  EXPECT_THAT(replay.out, HasSubstr(R"("event":"reward")"));
}

TEST_P(Store020, AsReleasedOpensWhole) {
  EveryKind cluster(GetParam());
  load_dump(cluster.bed, released_dump(cluster.bed, "0.2.0"));
  expect_the_store_to_be_whole(cluster.bed);
}

TEST(History020, AsReleasedReplays) {
  expect_the_history_to_replay(fixture_path("yard-0.2.0.history"));
}

TEST_P(Store020, WrittenNowOpensWhole) {
  const TempFolder files;
  EveryKind writer(GetParam());
  ASSERT_NO_FATAL_FAILURE(fill_store(writer.bed, files / "history"));
  write_file(files / "dump", dump_of(writer.bed));

  EveryKind reader(GetParam());
  load_dump(reader.bed, files / "dump");
  expect_the_store_to_be_whole(reader.bed);
  expect_the_history_to_replay(files / "history");

  if (std::getenv("TROUPE_WRITE_FIXTURES") == nullptr || HasFailure()) return;
  write_file(released_dump(writer.bed, "0.2.0"), read_file(files / "dump"));
  if (!writer.bed.is_on_sqlite()) return;
  write_file(fixture_path("yard-0.2.0.history"), read_file(files / "history"));
}

}  // namespace
}  // namespace troupe::harness

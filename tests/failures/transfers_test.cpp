#include <future>

#include "failures/support/http_api.hpp"
#include "failures/support/post_office.hpp"
#include "store/profiles.hpp"
#include "store/sql/accounts.hpp"
#include "store/sql/transaction.hpp"

namespace troupe::harness {
namespace {

using Transfers = OnEachStore;
TROUPE_ON_EACH_STORE(Transfers);

using PlayersData = OnEachStore;
TROUPE_ON_EACH_STORE(PlayersData);

nlohmann::json gift(const std::string& from, const std::string& to, int gold) {
  return {{from, {{"gold", -gold}}}, {to, {{"gold", gold}}}};
}

nlohmann::json trade(Player& player, const nlohmann::json& changes) {
  player.send("trade", changes);
  return player.next_message("traded");
}

void wait_for_gold(Player& player, int gold) {
  wait_for("the room to know of the gold", [&] {
    const nlohmann::json balances = player.send("balances");
    return balances.is_object() && balances.value("gold", 0) == gold;
  });
}

TEST_P(Transfers, AreAllOrNothingAndReachPlayersInOtherRooms) {
  Testbed bed(post_office(GetParam()));
  Clerk ann(bed, bed.node(0), bed.node(0), "ann");
  Clerk bob(bed, bed.node(1), bed.node(1), "bob");
  ASSERT_EQ(post_transfer(bed, bed.node(0), "ann", "first", "gold:10"), 200);
  ASSERT_EQ(post_transfer(bed, bed.node(0), "offline", "second", "gold:1"), 200);

  EXPECT_EQ(trade(ann, gift("ann", "bob", 3)), nlohmann::json({{"ok", true}, {"gold", 7}}));
  wait_for_gold(bob, 3);
  EXPECT_EQ(trade(ann, gift("offline", "ann", 1)).at("gold"), 8);
  EXPECT_EQ(trade(ann, gift("bob", "ann", 4)).at("reason"), "insufficientBalance");
  EXPECT_EQ(trade(ann, gift("ann", "nobody", 1)).at("reason"), "unknownAccount");
  EXPECT_EQ(bed.balance("ann", "gold"), 8);
  EXPECT_EQ(bed.count("ledger WHERE room <> 0"), 4);
  EXPECT_EQ(bob.inbox().all(wire::ServerMessage::REWARD).size(), 1U);

  bed.move(bob.room, bed.node(0));
  wait_for_gold(bob, 3);
}

TEST(RacingSpends, OfARoomAndTheBackendSucceedOnce) {
  Testbed bed(post_office(Store::postgresql));
  Clerk ann(bed, bed.node(0), bed.node(0), "ann");
  for (int round = 0; round < 20; ++round) {
    ASSERT_EQ(post_transfer(bed, bed.node(1), "ann", fmt::format("grant{}", round), "potion:1"),
              200);
    auto backend = std::async(std::launch::async, [&] {
      std::this_thread::sleep_for(round * 2ms);
      return post_transfer(bed, bed.node(1), "ann", fmt::format("spend{}", round), "potion:-1");
    });
    const bool room_has_it = trade(ann, {{"ann", {{"potion", -1}}}}).at("ok");
    EXPECT_EQ(backend.get(), room_has_it ? 409 : 200);
  }
  EXPECT_EQ(bed.balance("ann", "potion"), 0);
}

TEST(TransfersInACrash, AreAnsweredOnceWhereverTheNodeDies) {
  Testbed bed(post_office(Store::postgresql, 3));
  Clerk ann(bed, bed.node(0), bed.node(1), "ann");
  const Player bob(bed.node(0).gateway(), "bob");
  ASSERT_EQ(post_transfer(bed, bed.node(0), "ann", "first", "gold:10"), 200);

  // The first dies before the transfer is stored, and the second before its result is.
  for (int done = 0; const char* write : {"INSERT INTO ledger", "DELETE FROM inbox"}) {
    Node& owner = bed.node(++done);
    bed.move(ann.room, owner);
    bed.relay_of(owner).stall_before_commit(write);
    ann.start_send("trade", gift("ann", "bob", 1));
    wait_for("the write", [&] { return !bed.relay_of(owner).is_waiting_for_commit(); });
    owner.process().kill();
    bed.owner_of(ann.room);
    wait_for("the transfer",
             [&] { return bed.balance("bob", "gold") >= done && bed.count("inbox") == 0; });
    wait_for_gold(ann, 10 - done);
    EXPECT_EQ(ann.state().at("transfers"), done);
  }
}

void replace_word(Testbed& bed, const std::string& account, const std::string& word) {
  const auto db = bed.connect();
  store::Transaction tx(*db, {.accounts = {account}});
  replace_player_data(tx.rows, tx.rows.accounts.at(account), value::from_json({{"word", word}}));
  tx.commit();
}

TEST_P(PlayersData, FollowsItsPlayerCanBeReplacedAndGoesWithTheAccount) {
  Testbed bed(post_office(GetParam()));
  Clerk ann(bed, bed.node(0), bed.node(1), "ann");
  ann.send("remember", "first");
  ann.join("post");
  EXPECT_EQ(ann.send("recall"), "first");

  replace_word(bed, "ann", "second");
  wait_for("the room to take it", [&] { return ann.send("recall") == "second"; });
  ann.send("remember", "third");
  ann.leave();
  EXPECT_EQ(value::to_json(store::read_player_data(*bed.connect(), "ann")).at("word"), "third");

  EXPECT_EQ(ask_as_backend(bed, bed.node(0), "DELETE", "players/ann").status, 200);
  EXPECT_EQ(bed.count("player_data"), 0);
  Player bob(bed.node(0).gateway(), "bob");
  EXPECT_EQ(bob.call("accounts", "state").at("deleted"), "ann");
}

}  // namespace
}  // namespace troupe::harness

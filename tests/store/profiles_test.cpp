#include "store/profiles.hpp"

#include <fmt/format.h>

#include "store/balances.hpp"
#include "store/test_rows.hpp"

namespace troupe::store {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;

struct Trade : TestRows {
  std::string refusal_of(BalanceChanges changes) {
    store({room::Transfer{std::move(changes)}});
    return items_for<room::TransferResult>(1).back().refusal;
  }
};

TEST_F(Trade, ChangesNothingUnlessEveryAccountCanTakeIt) {
  rows.balances = {{"ann", {{"gold", 5}}}, {"bob", {{"gem", max_balance}}}};
  const auto before = rows.balances;
  const std::int64_t huge = std::numeric_limits<std::int64_t>::max();
  EXPECT_EQ(refusal_of({{"ann", {{"gold", 1}}}, {"bob", {{"gold", -1}}}}), "insufficientBalance");
  EXPECT_EQ(refusal_of({{"ann", {{"gold", -3}, {"gold", -3}}}}), "insufficientBalance");
  EXPECT_EQ(refusal_of({{"ann", {{"gold", -huge}, {"gold", -huge}}}}), "insufficientBalance");
  EXPECT_EQ(refusal_of({{"ann", {{"gold", -1}}}, {"bob", {{"gem", 1}}}}), "balanceTooLarge");
  EXPECT_EQ(refusal_of({{"ann", {{"gold", huge}, {"gold", huge}}}}), "balanceTooLarge");
  EXPECT_EQ(refusal_of({{"ann", {{"gold", -1}}}, {"cat", {{"gold", 1}}}}), "unknownAccount");
  EXPECT_EQ(rows.balances, before);
  EXPECT_THAT(rows.ledger, IsEmpty());
  EXPECT_THAT(rows.commands, IsEmpty());
}

TEST_F(Trade, SpendsWhatAnEarlierRewardOfItsTickBroughtAndHasItsOwnLedgerKeys) {
  rows.accounts["bob"] = {
      .name = "bob", .gateway = node, .room = 2, .visit = 1, .has_entered = true};
  const CommitReceipt receipt =
      store({room::RewardGrant{ann, 1, {{"gold", 5}}},
             room::Transfer{{{"ann", {{"gold", -2}}}, {"bob", {{"gold", 2}}}}, {}, 9, 2}});
  EXPECT_EQ(receipt.last_transfer, 9);
  EXPECT_THAT(receipt.profile_updates.back().profile.balances, ElementsAre(Amount{"gold", 3}));
  EXPECT_NE(rows.ledger.at(1).reference, rows.ledger.at(2).reference);
  EXPECT_THAT(rows.commands, ElementsAre(Field(&Command::kind, Command::Kind::tell_players),
                                         Field(&Command::kind, Command::Kind::refresh_player)));
}

TEST_F(Trade, AnAccountHoldsABoundedNumberOfItems) {
  Balances& balances = rows.balances["ann"];
  for (std::size_t i = 0; i < max_distinct_items; ++i) balances[fmt::format("item{}", i)] = 1;
  EXPECT_EQ(refusal_of({{"ann", {{"axe", 1}}}}), "tooManyItems");
  EXPECT_THAT(pay_reward(rows, 1, 1, {ann, 1, {{"axe", 1}, {"item1", 1}}}),
              ElementsAre(Amount{"item1", 1}));
  EXPECT_EQ(refusal_of({{"ann", {{"axe", 1}, {"item0", -1}}}}), "");
  EXPECT_EQ(balances.size(), max_distinct_items);
}

TEST_F(Trade, OfTheBackendCreatesAccountsAndCountsOnceForEachKey) {
  rows.balances["ann"]["gold"] = 5;
  const BalanceChanges changes{{"cat", {{"gold", 2}}}, {"ann", {{"gold", -2}}}};
  EXPECT_EQ(transfer_for_backend(rows, "k", changes, {}, content), TransferOutcome::done);
  EXPECT_FALSE(rows.accounts.at("cat").is_guest);
  const auto earlier = rows.ledger;
  EXPECT_NE(earlier.at(0).counter, earlier.at(1).counter);
  EXPECT_EQ(transfer_for_backend(rows, "k", changes, earlier, content), TransferOutcome::repeated);
  EXPECT_EQ(transfer_for_backend(rows, "k", {changes[0]}, earlier, content),
            TransferOutcome::key_reused);
  EXPECT_EQ(rows.balances["ann"]["gold"], 3);
}

using Data = TestRows;

TEST_F(Data, IsStoredOnlyForTheCurrentVisit) {
  store({room::DataChange{{{}, "ann", 0}, {{1}}}});
  EXPECT_THAT(rows.changed_data, IsEmpty());
  store({room::DataChange{ann, {{2}}}, room::Departure{ann}, room::DataChange{ann, {{3}}}});
  EXPECT_EQ(rows.player_data["ann"], Value{{2}});
}

TEST_F(Data, ThatIsNotStoredTakesItsTransferWithIt) {
  const room::Transfer gift{{{"ann", {{"gold", 5}}}}};
  const room::PlayerVisit late{{}, "ann", 0};
  store({room::Arrival{late}, gift});
  EXPECT_EQ(items_for<room::TransferResult>(1).back().refusal, "seatLost");
  store({gift, room::DataChange{late, {{1}}}});
  EXPECT_EQ(items_for<room::TransferResult>(1).back().refusal, "seatLost");
  EXPECT_THAT(rows.ledger, IsEmpty());

  store({room::DataChange{ann, {{2}}}, room::Departure{ann}, gift});
  EXPECT_EQ(items_for<room::TransferResult>(1).back().refusal, "");
}

TEST_F(Data, ThatIsReplacedIsNotOverwrittenByARoomThatHasNotHeard) {
  replace_player_data(rows, rows.accounts["ann"], {{1}});
  EXPECT_EQ(items_for<room::ReplaceData>(1).size(), 1U);
  store({room::DataChange{ann, {{2}}}});
  EXPECT_EQ(rows.player_data["ann"], Value{{1}});

  RoomRecord record{.progress = {1},
                    .consequences = {room::DataChange{ann, {{3}}}},
                    .accounts_with_replaced_data = {"ann"}};
  apply_record(rows, node, record, policy);
  EXPECT_EQ(rows.player_data["ann"], Value{{3}});
}

TEST_F(Data, ThatIsReplacedTwiceIsNotOverwrittenByARoomThatHasOnlyTheFirst) {
  const auto take_one_and_save = [&](std::uint8_t data) {
    RoomRecord record{.progress = {1}, .accounts_with_replaced_data = {"ann"}};
    record.consequences.emplace_back(room::DataChange{ann, Value{{data}}});
    apply_record(rows, node, record, policy);
  };
  replace_player_data(rows, rows.accounts["ann"], {{1}});
  replace_player_data(rows, rows.accounts["ann"], {{2}});
  take_one_and_save(1);
  EXPECT_EQ(rows.player_data["ann"], Value{{2}});
  take_one_and_save(3);
  EXPECT_EQ(rows.player_data["ann"], Value{{3}});
}

TEST_F(Data, AndBalancesThatChangeOnTheWayIntoARoomFollowTheArrival) {
  Account& account = rows.accounts["ann"];
  account.has_entered = false;
  replace_player_data(rows, account, {{1}});
  transfer_for_backend(rows, "k", {{"ann", {{"gold", 2}}}}, {}, content);
  EXPECT_THAT(rows.inbox, IsEmpty());

  const CommitReceipt receipt = store({room::Arrival{ann}});
  EXPECT_THAT(receipt.profile_updates.at(0).profile.balances, ElementsAre(Amount{"gold", 2}));
  EXPECT_EQ(items_for<room::ReplaceData>(1).at(0).data, Value{{1}});
}

}  // namespace
}  // namespace troupe::store

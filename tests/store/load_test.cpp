#include "store/sql/load.hpp"

#include <gmock/gmock.h>

#include "store/record.hpp"
#include "store/sql/tables.hpp"
#include "store/sql/transaction.hpp"
#include "store/temp_database.hpp"

namespace troupe::store {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Key;

/// Ann is in room 1, and holds gold, a ticket and a seat in room 2. Room 1 has an invitation.
struct LoadedRows : WithDatabase {
  LoadedRows() {
    Transaction tx(*db, {});
    for (const RoomId id : {1, 2}) tx.rows.rooms[id] = {.id = id};
    tx.rows.accounts["ann"] = {.name = "ann", .room = 1, .has_entered = true, .next_room = 2};
    tx.rows.balances["ann"]["gold"] = 5;
    tx.rows.tickets["hash"] = {.hash = "hash", .account = "ann"};
    RowWriter(invitations).insert(*db);
    tx.commit();
  }

  Rows rows_for(room::Consequence consequence) {
    RoomRecord record{.progress = {1}};
    record.consequences.push_back(std::move(consequence));
    NeededRows needs;
    need_record(needs, record);
    Transaction tx(*db, needs);
    db->roll_back();
    return std::move(tx.rows);
  }

  const room::PlayerVisit ann{{}, "ann", 0};
  const std::vector<Invitation> invitations{{1, "bob", 1}};
};

TEST_F(LoadedRows, OfARewardHaveTheBalancesButLockNoRoom) {
  const Rows rows = rows_for(room::RewardGrant{ann});
  EXPECT_EQ(rows.balances.at("ann").at("gold"), 5);
  EXPECT_THAT(rows.rooms, IsEmpty());
  EXPECT_THAT(rows.tickets, IsEmpty());
}

TEST_F(LoadedRows, OfADepartureHaveBothRoomsAndNothingElse) {
  const Rows rows = rows_for(room::Departure{ann});
  EXPECT_THAT(rows.accounts, ElementsAre(Key("ann")));
  EXPECT_THAT(rows.rooms, ElementsAre(Key(1), Key(2)));
  EXPECT_THAT(rows.balances, IsEmpty());
  EXPECT_THAT(rows.invitations, IsEmpty());
}

TEST_F(LoadedRows, OfAnArrivalHaveTheTicketToSpend) {
  EXPECT_THAT(rows_for(room::Arrival{ann}).tickets, ElementsAre(Key("hash")));
}

}  // namespace
}  // namespace troupe::store

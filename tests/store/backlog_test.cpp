#include "store/backlog.hpp"

#include <gtest/gtest.h>

namespace troupe::store {
namespace {

Record tick_of(RoomId room, Tick tick, std::size_t journal_bytes = 0) {
  return {.progress = {room, tick}, .journal = Bytes(journal_bytes)};
}

Record paying(Record record) {
  record.consequences.emplace_back(room::Payment{});
  return record;
}

std::vector<Record> take_all(Backlog& backlog) {
  backlog.make_all_due();
  return backlog.take();
}

Record arriving(Record record) {
  record.consequences.emplace_back(room::Arrival{});
  return record;
}

TEST(Backlog, JoinsARoomsTicksAndGivesAQuietRoomNoRecord) {
  Backlog backlog(1000);
  backlog.add(tick_of(1, 1, 10));
  backlog.add(tick_of(1, 2, 20));
  backlog.add(tick_of(2, 7));
  const auto records = take_all(backlog);
  ASSERT_EQ(records.size(), 1U);
  EXPECT_EQ(records[0].journal.size(), 30U);
  EXPECT_EQ(records[0].progress.tick, 2);
  EXPECT_EQ(backlog.progress().size(), 2U);
  EXPECT_EQ(backlog.bytes(), 0U);
}

TEST(Backlog, AnIdleRoomsTimeGoesOnUntilItsNextWork) {
  using namespace std::chrono_literals;
  const std::chrono::steady_clock::time_point start(1h);
  Backlog backlog(1000);
  Record idle = tick_of(1, 100);
  idle.progress.idle = {start, 10, 3100};
  backlog.add(std::move(idle));
  backlog.make_all_due(start + 20s);
  EXPECT_EQ(backlog.progress().at(0).tick, 2100);
  backlog.make_all_due(start + 40s);
  EXPECT_EQ(backlog.progress().at(0).tick, 3099);
  EXPECT_FALSE(backlog.take_setback());

  backlog.add(arriving(tick_of(1, 3000)));
  EXPECT_EQ(backlog.take().size(), 1U);
  EXPECT_TRUE(backlog.take_setback());
  EXPECT_EQ(backlog.progress().at(0).tick, 3000);
}

TEST(Backlog, AnArrivalIsDueAtOnceWithTheJournalThatLedToIt) {
  Backlog backlog(1000);
  backlog.add(tick_of(1, 1, 10));
  backlog.add(arriving(tick_of(1, 2)));
  backlog.add(tick_of(2, 1, 5));
  const auto records = backlog.take();
  ASSERT_EQ(records.size(), 1U);
  EXPECT_EQ(records[0].journal.size(), 10U);
  EXPECT_EQ(backlog.bytes(), 5U);
}

TEST(Backlog, PastItsLimitRewardsWaitForACheckpoint) {
  Backlog backlog(100);
  backlog.add(tick_of(1, 1));
  take_all(backlog);
  backlog.add(paying(tick_of(1, 2, 101)));
  backlog.add(paying(tick_of(1, 3, 50)));
  EXPECT_EQ(backlog.bytes(), 0U);
  EXPECT_TRUE(take_all(backlog).empty());
  EXPECT_EQ(backlog.progress().at(0).tick, 1);

  Record checkpoint = tick_of(1, 4, 9);
  checkpoint.checkpoints.push_back({.tick = 4});
  backlog.add(std::move(checkpoint));
  const Record stored = take_all(backlog).at(0);
  EXPECT_TRUE(stored.checkpoints.at(0).follows_gap);
  EXPECT_TRUE(stored.journal.empty());
  EXPECT_EQ(stored.consequences.size(), 2U);
}

TEST(Backlog, ACheckpointLargerThanTheLimitStillClosesAGap) {
  Backlog backlog(100);
  backlog.add(paying(tick_of(1, 1, 101)));
  EXPECT_EQ(backlog.rooms_with_gaps(), std::vector<RoomId>{1});
  Record checkpoint = tick_of(1, 1);
  checkpoint.checkpoints.push_back({.tick = 1, .state = Bytes(500)});
  backlog.add(std::move(checkpoint));
  backlog.add(tick_of(2, 1, 101));
  EXPECT_EQ(backlog.take().at(0).consequences.size(), 1U);
}

TEST(Backlog, ATransactionIsBoundedAndEveryRoomGetsItsTurn) {
  Backlog backlog(1 << 20);
  for (RoomId room = 1; room <= 5000; ++room) backlog.add(tick_of(room, 1, 1));
  std::set<RoomId> taken;
  for (int transaction = 0; transaction < 3; ++transaction) {
    const auto records = take_all(backlog);
    EXPECT_LE(records.size(), 2000U);
    for (const Record& record : records) {
      taken.insert(record.progress.room);
      backlog.add(tick_of(record.progress.room, 2, 1));
    }
  }
  EXPECT_EQ(taken.size(), 5000U);
}

}  // namespace
}  // namespace troupe::store

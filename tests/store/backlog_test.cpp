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

TEST(Backlog, JoinsARoomsTicksAndGivesAQuietRoomNoRecord) {
  Backlog backlog(1000);
  backlog.add(tick_of(1, 1, 10));
  backlog.add(tick_of(1, 2, 20));
  backlog.add(tick_of(2, 7));
  const auto records = backlog.take_all();
  ASSERT_EQ(records.size(), 1U);
  EXPECT_EQ(records[0].journal.size(), 30U);
  EXPECT_EQ(records[0].progress.tick, 2);
  EXPECT_EQ(backlog.progress().size(), 2U);
  EXPECT_EQ(backlog.bytes(), 0U);
}

TEST(Backlog, AnUrgentCommitTakesARewardWithTheJournalThatLedToIt) {
  Backlog backlog(1000);
  backlog.add(tick_of(1, 1, 10));
  backlog.add(paying(tick_of(1, 2)));
  backlog.add(tick_of(2, 1, 5));
  const auto records = backlog.take_shared();
  ASSERT_EQ(records.size(), 1U);
  EXPECT_EQ(records[0].journal.size(), 10U);
  EXPECT_EQ(backlog.bytes(), 5U);
}

TEST(Backlog, PastItsLimitRewardsWaitForACheckpoint) {
  Backlog backlog(100);
  backlog.add(tick_of(1, 1));
  backlog.take_all();
  backlog.add(paying(tick_of(1, 2, 101)));
  backlog.add(paying(tick_of(1, 3, 50)));
  EXPECT_EQ(backlog.bytes(), 0U);
  EXPECT_TRUE(backlog.take_all().empty());
  EXPECT_EQ(backlog.progress().at(0).tick, 1);

  Record checkpoint = tick_of(1, 4, 9);
  checkpoint.checkpoints.push_back({.tick = 4});
  backlog.add(std::move(checkpoint));
  const Record stored = backlog.take_all().at(0);
  EXPECT_TRUE(stored.checkpoints.at(0).follows_gap);
  EXPECT_TRUE(stored.journal.empty());
  EXPECT_EQ(stored.consequences.size(), 2U);
}

}  // namespace
}  // namespace troupe::store

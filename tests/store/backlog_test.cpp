#include "store/backlog.hpp"

#include <gtest/gtest.h>

namespace troupe::store {
namespace {

using namespace std::chrono_literals;

constexpr Backlog::Time start(1h);

RoomRecord tick_of(RoomId room, Tick tick, std::size_t journal_bytes = 0) {
  return {.progress = {room, tick}, .journal = Bytes(journal_bytes)};
}

RoomRecord paying(RoomRecord record) {
  record.consequences.emplace_back(room::RewardGrant{});
  return record;
}

std::vector<RoomRecord> take_all(Backlog& backlog) {
  backlog.make_all_due();
  return backlog.take();
}

RoomRecord arriving(RoomRecord record) {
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
  Backlog backlog(1000);
  RoomRecord idle = tick_of(1, 100);
  idle.progress.idle = {start, 10, 3100};
  backlog.add(std::move(idle));
  backlog.make_all_due(start + 20s);
  EXPECT_EQ(backlog.progress().at(0).tick, 2100);
  backlog.make_all_due(start + 40s);
  EXPECT_EQ(backlog.progress().at(0).tick, 3099);
  EXPECT_FALSE(backlog.take_progress_correction());

  backlog.add(arriving(tick_of(1, 3000)));
  EXPECT_EQ(backlog.take().size(), 1U);
  EXPECT_TRUE(backlog.take_progress_correction());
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

  RoomRecord checkpoint = tick_of(1, 4, 9);
  checkpoint.checkpoints.push_back({.tick = 4});
  backlog.add(std::move(checkpoint));
  const RoomRecord stored = take_all(backlog).at(0);
  EXPECT_TRUE(stored.checkpoints.at(0).follows_gap);
  EXPECT_TRUE(stored.journal.empty());
  EXPECT_EQ(stored.consequences.size(), 2U);
}

TEST(Backlog, ACheckpointLargerThanTheLimitStillClosesAGap) {
  Backlog backlog(100);
  backlog.add(paying(tick_of(1, 1, 101)));
  EXPECT_EQ(backlog.rooms_with_gaps(), std::vector<RoomId>{1});
  RoomRecord checkpoint = tick_of(1, 1);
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
    for (const RoomRecord& record : records) {
      taken.insert(record.progress.room);
      backlog.add(tick_of(record.progress.room, 2, 1));
    }
  }
  EXPECT_EQ(taken.size(), 5000U);
}

RoomRecord mailing(RoomRecord record) {
  record.consequences.emplace_back(room::Mail{});
  return record;
}

RoomRecord saved_at(RoomId room, Tick tick, std::size_t state_bytes = 0) {
  RoomRecord record{.progress = {room, tick}, .has_requested_checkpoint = true};
  record.checkpoints.push_back({.tick = tick, .state = Bytes(state_bytes), .is_interim = true});
  return record;
}

TEST(Backlog, ARewardWaitsForThePeriodicCommitAndThenForACheckpoint) {
  Backlog backlog(1000);
  backlog.add(paying(tick_of(1, 1)));
  backlog.add(tick_of(1, 2, 10));
  EXPECT_TRUE(backlog.take_save_requests(start).rooms.empty());
  EXPECT_TRUE(take_all(backlog).empty());
  EXPECT_EQ(backlog.take_save_requests(start).rooms, std::vector<RoomId>{1});
  EXPECT_EQ(backlog.last_tick(1), 2);

  // The checkpoint is larger than the limit, and must not make the backlog drop the journal.
  backlog.add(saved_at(1, 2, 5000));
  const RoomRecord stored = backlog.take().at(0);
  EXPECT_EQ(stored.consequences.size(), 1U);
  EXPECT_EQ(stored.checkpoints.size(), 1U);
  EXPECT_EQ(stored.journal.size(), 10U);
}

/// How long after one request for a checkpoint a room that keeps sending mail gets the next.
std::chrono::milliseconds pause_of(std::size_t state_bytes, std::size_t delta_bytes,
                                   const std::string& service = "") {
  Backlog backlog(1000);
  backlog.add(mailing({.progress = {1, 1}, .address = service}));
  EXPECT_EQ(backlog.take_save_requests(start).rooms.size(), 1U);
  backlog.add(saved_at(1, 1, state_bytes));
  backlog.note_delta(1, delta_bytes);
  backlog.add(mailing(tick_of(1, 2)));
  const Backlog::SaveRequests first = backlog.take_save_requests(start + 1ms);
  if (!first.rooms.empty()) return 0ms;
  EXPECT_EQ(backlog.take_save_requests(first.next).rooms.size(), 1U);
  return std::chrono::round<std::chrono::milliseconds>(first.next - start);
}

TEST(Backlog, ALargeOrBusyRoomIsAskedToSaveLessOften) {
  EXPECT_EQ(pause_of(10'000, 4000), 0ms);
  EXPECT_EQ(pause_of(5'000'000, 4000), 200ms);
  EXPECT_EQ(pause_of(250'000, 96'000), 400ms);
  EXPECT_EQ(pause_of(250'000, 96'000, "guild"), 10ms);
  EXPECT_EQ(pause_of(7'000'000, 2'000'000), 1s);
}

TEST(Backlog, ARoomIsAskedForOneCheckpointForEachCommit) {
  Backlog backlog(1000);
  backlog.add(tick_of(1, 1));
  backlog.add(mailing(tick_of(1, 2, 10)));
  backlog.add(mailing(tick_of(1, 3, 10)));
  EXPECT_TRUE(take_all(backlog).empty());
  EXPECT_EQ(backlog.progress().at(0).tick, 1);
  EXPECT_EQ(backlog.take_save_requests(start).rooms, std::vector<RoomId>{1});

  backlog.add(saved_at(1, 3));
  backlog.add(mailing(tick_of(1, 4, 10)));
  backlog.add(saved_at(1, 4));
  backlog.add(mailing(tick_of(1, 5, 10)));
  const RoomRecord stored = backlog.take().at(0);
  EXPECT_EQ(stored.progress.tick, 4);
  EXPECT_EQ(stored.consequences.size(), 3U);
  ASSERT_EQ(stored.checkpoints.size(), 1U);
  EXPECT_EQ(stored.checkpoints[0].tick, 4);
  EXPECT_EQ(backlog.bytes(), 10U);
}

TEST(Backlog, AServiceThatFailsStoresNothingPastItsLastCheckpoint) {
  Backlog backlog(1000);
  backlog.add({.progress = {1, 1}, .address = "guild"});
  backlog.add(mailing(tick_of(1, 2, 10)));
  backlog.add(saved_at(1, 2));
  backlog.add(mailing(tick_of(1, 3, 10)));
  RoomRecord failure = mailing(tick_of(1, 4, 10));
  failure.ending = CloseRequest{"boom"};
  backlog.add(std::move(failure));
  const RoomRecord stored = backlog.take().at(0);
  EXPECT_TRUE(stored.has_failed());
  EXPECT_EQ(stored.progress.tick, 2);
  EXPECT_EQ(stored.journal.size(), 10U);
  EXPECT_EQ(stored.consequences.size(), 1U);
}

TEST(Backlog, OnlyTheLastDataOfEachVisitIsKept) {
  Backlog backlog(1000);
  for (std::uint8_t tick = 1; tick <= 3; ++tick) {
    RoomRecord record = tick_of(1, tick);
    record.consequences = {room::DataChange{{{}, "ann", tick / 3}, {{tick}}}};
    backlog.add(std::move(record));
  }
  backlog.add(saved_at(1, 3));
  const RoomRecord stored = take_all(backlog).at(0);
  ASSERT_EQ(stored.consequences.size(), 2U);
  EXPECT_EQ(std::get<room::DataChange>(stored.consequences[0]).data, Value{{2}});
  EXPECT_EQ(stored.weight(), 0U);
}

}  // namespace
}  // namespace troupe::store

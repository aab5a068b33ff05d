#include "store/checkpoint_deltas.hpp"

#include <gtest/gtest.h>

#include <random>

#include "store/sql/histories.hpp"
#include "store/sql/transaction.hpp"
#include "store/temp_database.hpp"

namespace troupe::store {
namespace {

/// Bytes that do not compress by themselves.
Bytes noise(std::size_t size, unsigned seed) {
  std::mt19937 random(seed);
  Bytes bytes(size);
  for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random());
  return bytes;
}

/// Room 1, whose checkpoints go through the deltas into a database.
struct StoredCheckpoints : WithDatabase {
  StoredCheckpoints() {
    db->execute("INSERT INTO contents (hash, published_at, archive) VALUES ('', 0, $1)", {Bytes()});
    Transaction tx(*db, {});
    tx.rows.rooms[1] = {.id = 1};
    tx.commit();
  }

  /// Changes the state a little, which also shifts most of it, and stores it. Returns its stored
  /// size.
  std::size_t save(Tick tick, bool is_interim) {
    state.insert(state.begin() + tick, static_cast<std::uint8_t>(tick));
    RoomRecord record{.progress = {1, tick}, .epoch = 1};
    record.checkpoints.push_back({.tick = tick, .state = state, .is_interim = is_interim});
    deltas.encode(record);
    db->begin();
    write_histories(*db, std::span(&record, 1));
    db->commit();
    return record.checkpoints.front().state.size();
  }

  Bytes restored() { return read_rooms(*db, {1}).at(1).checkpoint; }

  CheckpointDeltas deltas;
  Bytes state = noise(1'000'000, 1);
};

TEST_F(StoredCheckpoints, OfABusyRoomAreSmallAndGiveTheWholeStateBack) {
  save(1, false);
  EXPECT_EQ(save(2, true), 1'000'002U) << "the first is the base";
  for (Tick tick = 3; tick < 20; ++tick) {
    const bool is_interim = tick != 10;
    const std::size_t size = save(tick, is_interim);
    EXPECT_EQ(size < 1000, is_interim) << size << " bytes at tick " << tick;
    EXPECT_EQ(restored(), state);
    EXPECT_EQ(read_last_checkpoint(*db, 1), state);
  }
  const room::History history = read_history(*db, 1).value();
  ASSERT_EQ(history.checkpoints.size(), 4U);
  EXPECT_EQ(history.checkpoints.back().checkpoint, state);
}

TEST_F(StoredCheckpoints, NeverReplaceTheirBaseWithADelta) {
  save(1, true);
  save(1, true);
  EXPECT_EQ(restored(), state);
  save(2, true);
  EXPECT_EQ(restored(), state);

  // Another node has the room for a while.
  const CheckpointDeltas first_owner = std::exchange(deltas, {});
  save(3, false);
  deltas = first_owner;
  deltas.forget(1);
  save(4, true);
  save(5, true);
  EXPECT_EQ(restored(), state);
}

TEST_F(StoredCheckpoints, OfASmallRoomAreWholeAndReplaceEachOther) {
  state.resize(100);
  for (Tick tick = 1; tick <= 5; ++tick) EXPECT_EQ(save(tick, true), 100U + tick);
  EXPECT_EQ(db->number("SELECT count(*) FROM checkpoints"), 1);
}

TEST_F(StoredCheckpoints, AreNotMadeUpFromAnotherBase) {
  save(1, true);
  save(2, true);
  const Bytes delta = db->first("SELECT state FROM checkpoints WHERE tick = 2")->bytes();
  EXPECT_EQ(apply_delta(noise(1'000'001, 2), delta), std::nullopt);
  EXPECT_EQ(apply_delta(state, noise(50, 3)), std::nullopt);
}

}  // namespace
}  // namespace troupe::store

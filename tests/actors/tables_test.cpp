#include <gtest/gtest.h>

#include "actors/player_table.hpp"
#include "actors/waiting_room.hpp"

namespace troupe::actors {
namespace {

TEST(PlayerTable, AddsFindsAndRemovesOnlyPlayers) {
  PlayerTable<std::string> players;
  const ObjectId player = make_id(ObjectType::player, 7);
  const ObjectId monster = make_id(ObjectType::monster, 7);
  EXPECT_TRUE(players.add(player, "ann"));
  EXPECT_FALSE(players.add(monster, "wolf"));
  EXPECT_EQ(*players.find(player), "ann");
  EXPECT_EQ(players.find(monster), nullptr);
  EXPECT_TRUE(players.remove(player));
  EXPECT_EQ(players.find(player), nullptr);
}

TEST(WaitingRoom, AnAddressOverItsLimitLosesItsOldestConnection) {
  WaitingRoom<int> waiting;
  EXPECT_EQ(waiting.add(1, "a", 2), std::nullopt);
  EXPECT_EQ(waiting.add(2, "a", 2), std::nullopt);
  EXPECT_EQ(waiting.add(3, "b", 2), std::nullopt);
  EXPECT_EQ(waiting.add(4, "a", 2), 1);
  waiting.remove(2);
  EXPECT_EQ(waiting.add(5, "a", 2), std::nullopt);
}

}  // namespace
}  // namespace troupe::actors

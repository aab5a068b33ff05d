#include <gtest/gtest.h>

#include "actors/player_table.hpp"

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

}  // namespace
}  // namespace troupe::actors

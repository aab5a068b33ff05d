#include "actors/shard/balancer.hpp"

#include <gtest/gtest.h>

#include "troupe/core.hpp"

namespace troupe::actors {
namespace {

using Rooms = std::vector<store::RoomProgress>;

/// Nodes that each run a balancer once a second, on loads that are off by up to a tenth.
class BalancedCluster {
 public:
  explicit BalancedCluster(std::vector<Rooms> by_node)
      : rooms(std::move(by_node)), balancers_(rooms.size()) {}

  /// Returns how many rooms moved.
  int run(int seconds) {
    int moves = 0;
    for (; seconds > 0; --seconds) {
      now_ += std::chrono::seconds(1);
      const auto nodes = survey();
      for (const store::Node& node : nodes) {
        Rooms& own = rooms[node.id];
        const auto plan =
            balancers_[node.id].plan(node.id, nodes, own, [](auto&&...) { return true; }, now_);
        for (const store::RoomId id : plan.rooms) {
          const auto room = std::ranges::find(own, id, &store::RoomProgress::room);
          rooms[plan.to].push_back(*room);
          own.erase(room);
          ++moves;
        }
      }
    }
    return moves;
  }

  std::vector<Rooms> rooms;

 private:
  std::vector<store::Node> survey() {
    std::vector<store::Node> nodes;
    for (const Rooms& own : rooms) {
      store::Node node{.id = std::ssize(nodes), .kinds = {{"world", 1}}};
      for (const auto& room : own) node.report.load += room.load * (90 + random_.below(21)) / 100;
      nodes.push_back(node);
    }
    return nodes;
  }

  std::vector<Balancer> balancers_;
  Balancer::Clock::time_point now_;
  Random random_{5};
};

Rooms equal_rooms(int count, std::uint32_t load, int first_id = 1) {
  Rooms rooms;
  for (int i = 0; i < count; ++i) rooms.push_back({first_id + i, 0, load});
  return rooms;
}

std::int64_t unevenness(const std::vector<Rooms>& by_node) {
  std::int64_t squares = 0;
  for (const Rooms& rooms : by_node) {
    std::int64_t load = 0;
    for (const auto& room : rooms) load += room.load;
    squares += load * load;
  }
  return squares;
}

TEST(Balancer, ANewNodeGetsAShareAndThenNothingMoves) {
  BalancedCluster cluster({equal_rooms(12, 1000), equal_rooms(12, 1000, 100), {}});
  cluster.run(30);
  EXPECT_GE(cluster.rooms[2].size(), 6U);
  EXPECT_EQ(cluster.run(600), 0);
}

TEST(Balancer, OneHeavyRoomIsNotPassedAround) {
  EXPECT_EQ(BalancedCluster({equal_rooms(1, 50'000), {}, {}}).run(600), 0);
  EXPECT_EQ(BalancedCluster({equal_rooms(2, 1000), equal_rooms(1, 1000, 9)}).run(600), 0);
}

TEST(Balancer, EveryMoveEvensTheLoadSoNoneCanBeUndone) {
  Random random{3};
  for (int round = 0; round < 30; ++round) {
    std::vector<Rooms> rooms(2 + random.below(5));
    for (int id = 1; id <= 60; ++id)
      rooms[random.below(2)].push_back({id, 0, 50 + random.below(5000)});
    BalancedCluster cluster(rooms);
    int moves = 0;
    for (int second = 0; second < 500; ++second) {
      const std::int64_t before = unevenness(cluster.rooms);
      const int moved = cluster.run(1);
      ASSERT_TRUE(moved == 0 || unevenness(cluster.rooms) < before) << "in round " << round;
      moves += moved;
    }
    EXPECT_LE(moves, 60);
  }
}

}  // namespace
}  // namespace troupe::actors

#include "store/placement.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <deque>
#include <span>

namespace troupe::store {
namespace {

/// Three nodes, each a gateway with a placement of its own.
struct ThreeGateways : testing::Test {
  ThreeGateways() {
    for (const NodeId id : {1, 2, 3}) nodes.push_back({.id = id, .kinds = {{"world", 1}}});
  }

  /// In each heartbeat, each of the first `gateways` opens `rooms` for one player each. The nodes'
  /// reports are three heartbeats old.
  void run_wave(int heartbeats, int gateways, int rooms) {
    std::deque<std::vector<Node>> reports(3, nodes);
    for (int heartbeat = 0; heartbeat < heartbeats; ++heartbeat) {
      for (Placement& placement : std::span(placements).first(gateways)) {
        placement.update(reports.front(), "");
        for (int room = 0; room < rooms; ++room) {
          NodeReport& report = nodes.at(placement.choose_owner({.kind = "world"}) - 1).report;
          ++report.rooms;
          ++report.seats;
        }
      }
      reports.pop_front();
      reports.push_back(nodes);
    }
  }

  void give_rooms(int index, int rooms) {
    nodes[index].report.rooms = nodes[index].report.seats = rooms;
  }

  std::int64_t largest_gap() const {
    const auto [least, most] =
        std::ranges::minmax(nodes, {}, [](const Node& node) { return node.report.rooms; });
    return most.report.rooms - least.report.rooms;
  }

  static constexpr auto shared = Placement::Placers::every_gateway;
  std::array<Placement, 3> placements{Placement(shared), Placement(shared), Placement(shared)};
  std::vector<Node> nodes;
};

TEST_F(ThreeGateways, DoNotAllFillTheSameGap) {
  give_rooms(0, 300);
  give_rooms(1, 300);
  run_wave(3, 3, 150);
  EXPECT_LE(largest_gap(), 3);
}

TEST_F(ThreeGateways, EvenOutALongWave) {
  give_rooms(0, 300);
  run_wave(100, 3, 100);
  EXPECT_LE(largest_gap(), 10);
}

TEST_F(ThreeGateways, EvenOutAWaveThatComesThroughOneOfThem) {
  give_rooms(0, 300);
  run_wave(300, 1, 100);
  EXPECT_LE(largest_gap(), 30);
}

}  // namespace
}  // namespace troupe::store

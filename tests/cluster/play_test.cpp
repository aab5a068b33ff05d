#include <gmock/gmock.h>

#include <set>

#include "cluster/support/cluster.hpp"
#include "cluster/support/player.hpp"
#include "room/encoding.hpp"

namespace troupe::harness {
namespace {

using testing::UnorderedElementsAre;

using Play = OnEachStore;
TROUPE_ON_EACH_STORE(Play);

/// Every room is on the first node, and every player on another.
struct SplitCluster : Cluster {
  explicit SplitCluster(Store store, const Words& options = {})
      : Cluster({.nodes = 0, .store = store, .options = options + Words{"--guests"}}) {
    add_node({"--role", "rooms"});
    add_node({"--role", "gateway"});
    add_node({"--role", "gateway"});
  }
};

TEST_P(Play, PlayersOnDifferentNodesFightInOneRoom) {
  const ContentCopy content;
  content.add_row("rooms.csv", "arena,world,maps/training.txt,50,2,no,,0,yes,,102,30,0");
  SplitCluster cluster(GetParam(), {"--content", content.path()});
  Player ann(cluster.node(1).gateway(), "ann");
  Player bob(cluster.node(2).gateway(), "bob");
  const auto joined = ann.join("arena");
  bob.join(joined.getRoom().getId());
  EXPECT_EQ(joined.getNode(), "n0");
  wait_for("ann to see bob", [&] { return ann.world().find(bob.id()) != nullptr; });
  EXPECT_EQ(ann.world().find(bob.id())->name, "bob");

  const grid::Cell corner{5, 1};
  wait_for("ann to walk", [&] {
    ann.step_toward(corner);
    return ann.self().cell == corner;
  });
  EXPECT_TRUE(eventually([&] { return bob.world().find(ann.id())->cell == corner; }));

  constexpr combat::SkillId poison_spell = 102;
  EXPECT_EQ(ann.refusal_of(ann.cast(poison_spell, bob.id())), "");
  for (const Player* player : {&ann, &bob}) {
    EXPECT_TRUE(eventually([&] { return player->world().counts().respawns == 1; }));
    EXPECT_EQ(player->world().counts().casts, 1);
    EXPECT_EQ(player->world().counts().deaths, 1);
  }
  EXPECT_TRUE(ann.mirror_is_true());
  EXPECT_TRUE(bob.mirror_is_true());

  bob.leave();
  EXPECT_TRUE(eventually([&] { return ann.world().find(bob.id()) == nullptr; }));
}

TEST_P(Play, TheTrainingBattleIsWonAndPaid) {
  SplitCluster cluster(GetParam());
  Player ann(cluster.node(1).gateway(), "ann");
  ann.create("training");
  EXPECT_EQ(ann.refusal_of(ann.deploy({4, 1})), "notDeployable");
  EXPECT_EQ(ann.refusal_of(ann.deploy({4, 0})), "");

  EXPECT_EQ(reason_of(ann.inbox().next(Message::LEFT)), "finished");
  const auto settlement = ann.inbox().next(Message::SETTLEMENT, 0s).getSettlement();
  const auto paid = UnorderedElementsAre(Amount{"exp", 100}, Amount{"gold", 500});
  EXPECT_EQ(settlement.getResult(), "win");
  EXPECT_EQ(settlement.getScore(), 1000);
  EXPECT_THAT(room::read_amounts(settlement.getRewards()), paid);
  EXPECT_THAT(room::read_amounts(ann.inbox().next(Message::REWARD, 0s).getReward().getItems()),
              paid);

  const Player again(cluster.node(2).gateway(), "ann");
  EXPECT_THAT(room::read_amounts(again.welcome().getProfile().getBalances()), paid);
  EXPECT_EQ(again.welcome().getProfile().getLevel(), 2);
}

TEST(Roles, AGatewayRunsNoRoomAndARoomHostTakesNoPlayer) {
  Cluster cluster({.nodes = 0});
  Player ann(cluster.add_node({"--role", "gateway"}).gateway(), "ann");
  EXPECT_EQ(ann.outcome_of(ann.client().join("town")), "noRoomHost");

  const Node& host = cluster.add_node({"--role", "rooms"});
  wait_for("a join", [&] {
    pass_time(50ms);
    return ann.outcome_of(ann.client().join("town")) == "joined";
  });
  EXPECT_EQ(ann.joined().getNode(), host.name());
  EXPECT_THROW(Player(host.gateway(), "bob"), std::runtime_error);
}

TEST(Growth, ANodeThatIsAddedGetsNewRoomsAndShowsInTheStatus) {
  Cluster cluster;
  std::deque<Player> players;
  const auto open_room = [&] {
    const std::string name = "p" + std::to_string(players.size());
    return players.emplace_back(cluster.node(0).gateway(), name).create(name, "town").getNode();
  };
  for (int i = 0; i < 3; ++i) EXPECT_EQ(open_room(), "n0");

  Node& added = cluster.add_node();
  EXPECT_TRUE(eventually([&] {
    pass_time(100ms);
    return open_room() == added.name();
  }));

  EXPECT_TRUE(eventually([&] {
    std::size_t rooms = 0;
    std::size_t sessions = 0;
    std::set<int> pids;
    for (const Json& node : cluster.status()) {
      rooms += node.at("rooms").get<std::size_t>();
      sessions += node.at("sessions").get<std::size_t>();
      pids.insert(node.at("pid").get<int>());
    }
    return rooms == players.size() && sessions == players.size() &&
           pids == std::set{cluster.node(0).process().pid(), added.process().pid()};
  })) << cluster.status();
  EXPECT_EQ(cluster.rooms().size(), players.size());
}

}  // namespace
}  // namespace troupe::harness

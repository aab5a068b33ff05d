#include <fmt/format.h>
#include <gmock/gmock.h>

#include <fstream>

#include "cluster/support/cluster.hpp"
#include "cluster/support/player.hpp"
#include "cluster/support/raw_player.hpp"
#include "core/crypto.hpp"
#include "room/encoding.hpp"
#include "troupe/core.hpp"

namespace troupe::harness {
namespace {

using testing::ElementsAre;

/// A gateway and two nodes for rooms, with large maps: the worlds `land0` to `land8`, and the
/// scripted room `maze`. The scripted room `nook` has no map.
class KeptScenes : public testing::Test {
 protected:
  static constexpr int side = 400;
  static constexpr std::uint64_t map_bytes = side * side / 8;

  KeptScenes() {
    for (int i = 0; i <= wire::KEPT_SCENE_COUNT; ++i) {
      draw(fmt::format("land{}", i), i, i == 0 ? side : 100);
      content.add_row("rooms.csv", fmt::format("land{0},world,land{0}.txt,50,100,no,,,,,,,,,,", i));
    }
    std::ofstream(content / "scripts/maze.lua") << "return {}\n";
    content.add_row("rooms.csv", "maze,script,land0.txt,50,100,no,,,,,,,,,,maze.lua");
    content.add_row("rooms.csv", "nook,script,,50,100,no,,,,,,,,,,maze.lua");
    // The gateway starts last, because it would learn of a later node only at its next heartbeat.
    for (const char* role : {"rooms", "rooms", "gateway"}) {
      cluster.add_node({"--role", role, "--content", content.path()});
    }
  }

  /// Walls at random, which packing cannot shorten.
  void draw(const std::string& name, std::uint64_t seed, int cells) const {
    Random random{seed};
    std::ofstream map(content / (name + ".txt"));
    map << fmt::format("0\n{0}\n0\n{0}\n", cells - 1);
    for (int y = 0; y < cells; ++y) {
      for (int x = 0; x < cells; ++x) map << (x > 4 && random.below(2) == 0 ? '1' : '0');
      map << '\n';
    }
  }

  /// What the player is sent from `act` until it has another scene and sees the room.
  static std::uint64_t bytes_for(Player& player, const std::function<void()>& act) {
    const std::uint64_t before = player.client().bytes_received();
    const std::size_t scenes = player.inbox().count(Message::SCENE);
    act();
    wait_for("a scene", [&] { return player.inbox().count(Message::SCENE) > scenes; });
    player.wait_until_in_room();
    return player.client().bytes_received() - before;
  }

  static std::string last_scene_of(Player& player) {
    const auto body = player.inbox().all(Message::SCENE).back().getScene().getBody();
    return hash_of(room::as_bytes(body.getAs<capnp::AnyStruct>().canonicalize().asBytes()));
  }

  static void log_in(RawPlayer& player, const char* name, const std::vector<std::uint64_t>& kept) {
    player.ask([&](wire::ClientMessage::Builder message) {
      auto login = message.initLogin();
      login.setVersion(wire::PROTOCOL_VERSION);
      login.setGuest(name);
      login.setKeepsScenes(true);
      login.setKeptScenes(kj::arrayPtr(kept.data(), kept.size()));
    });
  }

  /// What comes between `joined` and the snapshot.
  static std::vector<Message::Which> join(RawPlayer& player, const std::string& name) {
    const std::size_t before = player.inbox().all().size();
    player.join(name);
    player.inbox().next(Message::SNAPSHOT);
    std::vector<Message::Which> kinds;
    for (const auto message : std::span(player.inbox().all()).subspan(before)) {
      if (message.isScene() || message.isKeepScene() || message.isKeptScene()) {
        kinds.push_back(message.which());
      }
    }
    return kinds;
  }

  bots::Gateway gateway() { return cluster.node(2).gateway(); }

  ContentCopy content;
  Cluster cluster{{.nodes = 0}};
};

TEST_F(KeptScenes, SpareTheMapAfterAJoinAResumeAMoveAndATakeoverButNotAReload) {
  Player ann(gateway(), "ann");
  EXPECT_GT(bytes_for(ann, [&] { ann.join("land0"); }), map_bytes);
  const std::string scene = last_scene_of(ann);
  const auto expect_kept = [&](const std::function<void()>& act) {
    EXPECT_LT(bytes_for(ann, act), map_bytes / 10);
    EXPECT_EQ(last_scene_of(ann), scene);
    EXPECT_TRUE(ann.mirror_is_true());
  };

  expect_kept([&] { ann.join("another", "land0"); });
  expect_kept([&] { ann.client().reconnect(); });
  const std::string other = ann.joined().getNode() == "n0" ? "n1" : "n0";
  expect_kept([&] { cluster.admin_json({"move", std::to_string(ann.client().room()), other}); });
  EXPECT_EQ(ann.joined().getNode().cStr(), other);
  expect_kept([&] { cluster.node_named(other).process().kill(); });

  draw("land0", 77, side);
  EXPECT_GT(bytes_for(ann, [&] { cluster.admin_json({"reload", content.path()}); }), map_bytes);
  EXPECT_NE(last_scene_of(ann), scene);

  Player bob({.gateways = {gateway()}, .guest = "bob", .keeps_scenes = false});
  bob.wait_until_online();
  for (const char* name : {"another", "a third"}) {
    EXPECT_GT(bytes_for(bob, [&] { bob.join(name, "land0"); }), map_bytes);
    EXPECT_EQ(last_scene_of(bob), last_scene_of(ann));
  }
}

TEST_F(KeptScenes, AreTheLastEightLargeOnesOfAnyKind) {
  const auto sent = ElementsAre(Message::KEEP_SCENE, Message::SCENE);
  const auto named = ElementsAre(Message::KEPT_SCENE);
  RawPlayer ann(gateway());
  log_in(ann, "ann", {});
  EXPECT_THAT(join(ann, "maze"), sent);
  EXPECT_THAT(join(ann, "nook"), ElementsAre(Message::SCENE));
  for (int i = 1; i < wire::KEPT_SCENE_COUNT; ++i) {
    EXPECT_THAT(join(ann, fmt::format("land{}", i)), sent);
  }
  EXPECT_THAT(join(ann, "maze"), named);
  EXPECT_THAT(join(ann, "land8"), sent);
  EXPECT_THAT(join(ann, "land1"), named);

  // Of these nine, the node reads the last eight.
  std::vector<std::uint64_t> ids;
  for (const auto message : ann.inbox().all(Message::KEEP_SCENE)) {
    ids.push_back(message.getKeepScene());
  }
  RawPlayer bob(gateway());
  log_in(bob, "bob", ids);
  EXPECT_THAT(join(bob, "land1"), named);
  const auto kept = bob.inbox().next(Message::KEPT_SCENE).getKeptScene();
  EXPECT_EQ(kept.getId(), ids.at(1));
  EXPECT_EQ(kept.getRoom(), bob.inbox().next(Message::JOINED).getJoined().getRoom().getId());
  EXPECT_THAT(join(bob, "maze"), sent);
  EXPECT_THAT(join(ann, "maze"), sent);
}

}  // namespace
}  // namespace troupe::harness

#include <sstream>

#include "safety/site.hpp"

namespace troupe::harness {
namespace {

using grid::Direction;

/// Ann stands in the lane with Bob and a hound in view.
struct EdgeOfView : testing::Test {
  EdgeOfView() {
    ann.join("lane");
    bob.join("lane");
    ann_catches_up();
  }

  // An acknowledgement follows the frames of all earlier ticks.
  void ann_catches_up() { ann.refusal_of(ann.client().chat("and now?")); }

  bool ann_sees_bob_after(Direction step) {
    walk(bob, step);
    ann_catches_up();
    return ann.world().find(bob.id()) != nullptr;
  }

  Site site{{"--chats-per-second", "1000"}};
  Player ann{site.gateway(), "ann"};
  Player bob{site.gateway(), "bob"};
};

TEST_F(EdgeOfView, AMonsterThatWalksAwayLeavesExactlyOnce) {
  const ObjectId hound = make_id(ObjectType::monster, 1);
  ASSERT_NE(ann.world().find(hound), nullptr);
  while (bob.self().cell.x < 25) walk(bob, Direction::right);
  ann_catches_up();
  ASSERT_EQ(ann.world().counts().leaves, 1);

  ASSERT_EQ(bob.refusal_of(bob.cast(poke, hound)), "");
  wait_for("the hound to reach Bob", [&] { return bob.self().hp < bob.self().max_hp; });
  ann_catches_up();
  EXPECT_EQ(ann.world().find(hound), nullptr);
  EXPECT_EQ(ann.world().counts().leaves, 2);
  EXPECT_EQ(ann.world().counts().unknown_handles, 0);
  EXPECT_TRUE(ann.mirror_is_true());
}

TEST_F(EdgeOfView, PacingAlongItDoesNotFlicker) {
  while (ann_sees_bob_after(Direction::right)) {
  }
  for (int lap = 0; lap < 4; ++lap) {
    EXPECT_FALSE(ann_sees_bob_after(Direction::left));
    EXPECT_FALSE(ann_sees_bob_after(Direction::right));
  }
  while (!ann_sees_bob_after(Direction::left)) {
  }
  for (int lap = 0; lap < 4; ++lap) {
    EXPECT_TRUE(ann_sees_bob_after(Direction::right));
    EXPECT_TRUE(ann_sees_bob_after(Direction::left));
  }
  EXPECT_EQ(ann.world().counts().leaves, 1);
}

TEST(Cheats, MovingFasterThanAllowedGainsNoGround) {
  Site site;
  Player ann(site.gateway(), "ann");
  ann.join("yard");
  const std::uint64_t start = ann.tick();
  for (int i = 0; i < 30; ++i) ann.move(Direction::right);
  ann.wait_until_acknowledged();

  const auto refusals = ann.inbox().all(Message::REFUSAL);
  ASSERT_FALSE(refusals.empty());
  for (const auto refusal : refusals) EXPECT_EQ(reason_of(refusal), "tooFast");
  const int taken = 30 - static_cast<int>(refusals.size());
  wait_for("the moves that waited", [&] { return ann.self().cell.x == 2 + taken; });
  EXPECT_LE(taken, ann.tick() - start) << "its speed is a cell a tick";
  EXPECT_TRUE(ann.mirror_is_true());
}

TEST(Cheats, CastingFasterThanAllowedHasNoEffect) {
  Site site;
  Player ann(site.gateway(), "ann");
  ann.join("yard");
  const std::uint32_t first = ann.cast(slow_prick, ann.id());
  const std::uint32_t second = ann.cast(slow_prick, ann.id());
  EXPECT_EQ(ann.refusal_of(second), "onCooldown");
  EXPECT_EQ(ann.refusal_of(first), "");
  EXPECT_EQ(ann.refusal_of(ann.cast(gift, ann.id())), "unknownSkill");
  EXPECT_EQ(ann.self().hp, ann.self().max_hp - 1);
}

TEST(Cheats, NothingReachesIntoAnotherRoom) {
  Site site;
  Player ann(site.gateway(), "ann");
  Player bob(site.gateway(), "bob");
  ann.join("yard");
  bob.join("lane");
  EXPECT_EQ(ann.refusal_of(ann.cast(poke, bob.id())), "noTarget");
  EXPECT_EQ(ann.refusal_of(ann.cast(poke, make_id(ObjectType::monster, 1))), "noTarget");
  EXPECT_TRUE(bob.mirror_is_true());
  EXPECT_EQ(bob.world().counts().damage, 0);
}

TEST(Cheats, NobodyEntersOrDeploysInAnothersBattle) {
  Site site;
  Player ann(site.gateway(), "ann");
  const std::uint64_t battle = ann.create("vigil").getRoom().getId();
  RawPlayer eve(site.gateway());
  eve.log_in("eve");
  EXPECT_EQ(reason_of(eve.ask([&](auto out) { out.setJoinById(battle); })), "privateRoom");
  EXPECT_NE(eve.join("vigil").getJoined().getRoom().getId(), battle);

  eve.send([&](wire::ClientMessage::Builder out) {
    out.initInput().setNumber(1);
    out.getInput().setRoom(battle);
    out.getInput().initPlay().initAs<wire::battle::Input>().initDeploy().setX(3);
  });
  wait_for("a second refusal",
           [&] { return !eve.is_closed() && eve.inbox().count(Message::REFUSAL) == 2; });
  EXPECT_EQ(reason_of(eve.inbox().all(Message::REFUSAL).back()), "notInRoom");
  EXPECT_EQ(ann.refusal_of(ann.deploy({3, 0})), "");
  EXPECT_EQ(ann.battle().state().operators.size(), 1);
}

using HostileText = OnEachStore;
TROUPE_ON_EACH_STORE(HostileText);

TEST_P(HostileText, StaysTextInRoomsLogsMetricsAndTheDatabase) {
  const std::string name = R"(<b>"x"\');DROP TABLE accounts;--%s{})";
  Site site({"--log-json"}, 1, GetParam());
  Player eve(site.gateway(), name);
  EXPECT_EQ(eve.create(name, "yard").getRoom().getName(), name.c_str());
  eve.client().chat(name);
  const auto chat = eve.inbox().next(Message::CHAT).getChat();
  EXPECT_EQ(chat.getName(), name.c_str());
  EXPECT_EQ(chat.getText(), name.c_str());
  EXPECT_EQ(site.player(name)["name"], name);
  EXPECT_EQ(site.rooms()[0]["name"], name);
  EXPECT_EQ(site.number("SELECT count(*) FROM accounts WHERE name = $1", {name}), 1);

  const std::string forged = "x\n2027-01-01 n0 error: forged";
  EXPECT_EQ(eve.refusal_of(eve.client().chat(forged)), "badChat");
  EXPECT_EQ(eve.outcome_of(eve.client().create(forged, "yard")), "badName");
  EXPECT_EQ(login_outcome({{site.gateway()}, forged}), "badName");
  EXPECT_EQ(login_outcome({{site.gateway()}, "\xff\xfe"}), "badName");

  site.admin_json({"kick", name});
  wait_for_log(site.node(0), ": kicked");
  EXPECT_THAT(fetch(site.node(0), {"GET", "/metrics"}).body, Not(HasSubstr("DROP")));
  std::istringstream log(site.node(0).process().terminate().err);
  Words messages;
  for (std::string line; std::getline(log, line);) {
    const Json entry = Json::parse(line);
    EXPECT_EQ(entry.at("node"), "n0");
    EXPECT_TRUE(entry.contains("time") && entry.contains("level")) << line;
    messages.push_back(entry.at("message"));
  }
  EXPECT_THAT(messages, testing::Contains("disconnecting " + name + " at 127.0.0.1: kicked"));
}

}  // namespace
}  // namespace troupe::harness

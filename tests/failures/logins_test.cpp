#include "failures/support/all.hpp"

#include <set>

namespace troupe::harness {
namespace {

TEST(TimedLogins, ANewLoginWinsOverAStalledOneWithinTwoSecondsAndStays) {
  Testbed bed;
  Player bob(bed.node(0).gateway(), "bob");
  const auto yard = bob.join("yard").getRoom().getId();

  for (Node& node : bed.nodes()) {
    SCOPED_TRACE("the new login is on " + node.name());
    Relay relay(bed.node(0).port());
    RawPlayer old(on_loopback(relay.port()));
    old.log_in("ann");
    old.join("yard");
    relay.stall();

    const auto start = Clock::now();
    Player ann(node.gateway(), "ann");
    ann.wait_until_in_room();
    EXPECT_LT(ms_of(Clock::now() - start), 2000);

    relay.cut();
    wait_for("the old session to go", [&] { return bed.sessions() == 2; });
    use(ann, skill::prick);
    EXPECT_EQ(ann.client().room(), yard);
    EXPECT_EQ(ann.disconnects(), 0);
    EXPECT_EQ(bed.player("ann").at("node"), node.name());
    EXPECT_TRUE(bob.mirror_is_true());
    EXPECT_EQ(players_in_view(bob), 2);
    ann.leave();
  }
}

using Logins = OnEachStore;
TROUPE_ON_EACH_STORE(Logins);

TEST_P(Logins, TheOlderLoginIsToldThatItWasReplaced) {
  Testbed bed({.store = GetParam()});
  Player old(bed.node(0).gateway(), "ann");
  const Player ann(bed.node(1).gateway(), "ann");
  EXPECT_EQ(old.wait_until_ended().reason, "replaced");
}

TEST_P(Logins, ThoseThatCloseAtOnceLeaveNothingBehind) {
  Testbed bed({.store = GetParam()});
  for (int i = 0; i < sized(1000, 10'000); ++i) {
    RawPlayer ann(bed.node(i % 2).gateway());
    // Most close before their welcome. The others keep the test from running ahead of the nodes.
    if (i % 25 != 24) {
      ann.send_bytes(guest_login("ann"));
    } else {
      ann.log_in("bob");
    }
  }
  bed.wait_until_empty();
  Player ann(bed.node(0).gateway(), "ann");
  ann.join("yard");
  EXPECT_EQ(players_in_view(ann), 1);
}

TEST_P(Logins, AResumeOnAnyNodeKeepsTheAvatarAndWatchersSeeNoLeave) {
  Testbed bed({.nodes = 3, .store = GetParam()});
  Player ann(bed.node(0).gateway(), "ann");
  Player bob(bed.node(0).gateway(), "bob");
  ann.join("yard");
  bob.join("yard");
  use(ann, skill::prick);
  use(ann, skill::vow);
  const auto before = ann.self();

  std::set<std::string> gateways;
  for (int i = 0; i < 3; ++i) {
    ann.client().reconnect();
    ann.wait_until_in_room();
    gateways.insert(ann.welcome().getNode());
    EXPECT_EQ(ann.self(), before);
  }
  EXPECT_EQ(gateways.size(), 3);
  EXPECT_TRUE(bob.mirror_is_true());
  EXPECT_EQ(bob.world().counts().leaves, 0);
}

TEST_P(Logins, ASettlementThatWasMissedArrivesAfterTheResume) {
  Testbed bed({.store = GetParam()});
  Relay relay(bed.node(0).port());
  Player ann(on_loopback(relay.port()), "ann");
  const auto battle = ann.create("skirmish").getRoom().getId();
  relay.stall();
  wait_for("the battle's end", [&] { return bed.count("past_rooms") == 1; });
  relay.cut();

  EXPECT_EQ(ann.inbox().next(Message::SETTLEMENT).getSettlement().getRoom(), battle);
  EXPECT_EQ(reason_of(ann.inbox().next(Message::LEFT)), "finished");
  EXPECT_EQ(ann.inbox().count(Message::SETTLEMENT), 1);
  EXPECT_EQ(bed.balance("ann", "gold"), gold_of_a_battle);
}

TEST(Resume, IsToldOfABattleThatItWasNeverShownAndOnlyOnce) {
  Testbed bed;
  RawPlayer first(bed.node(0).gateway());
  const Bytes secret = copy_of(room::as_bytes(first.log_in("ann").getResumeSecret()));
  first.send([](auto out) { out.initCreate().setName("skirmish"); });
  const auto battle = first.inbox().next(Message::LEFT).getLeft().getRoom();
  const auto resume = [&](RawPlayer& player, std::uint64_t last_left) {
    player.send([&](wire::ClientMessage::Builder out) {
      out.initLogin().setVersion(wire::PROTOCOL_VERSION);
      auto fields = out.getLogin().initResume();
      fields.setAccount("ann");
      fields.setSecret(room::as_data(secret));
      fields.setLastLeft(last_left);
    });
    player.inbox().next(Message::WELCOME);
  };

  // As if all that the first connection was sent after its welcome had been lost.
  RawPlayer second(bed.node(1).gateway());
  resume(second, 0);
  EXPECT_EQ(second.inbox().next(Message::SETTLEMENT).getSettlement().getRoom(), battle);

  RawPlayer third(bed.node(0).gateway());
  resume(third, battle);
  ASSERT_TRUE(third.join("yard").isJoined());
  EXPECT_EQ(third.inbox().count(Message::SETTLEMENT), 0);
}

TEST(TimedLogins, OneThatAPausedNodeHeldForLongIsNotStored) {
  Testbed bed({.nodes = 1});
  Node& node = bed.node(0);
  const auto lock = bed.connect();
  lock->begin();
  RawPlayer ann(node.gateway());
  ann.send_bytes(guest_login("ann"));
  wait_for("the login to be read", [&] { return metric(node, "received_bytes_total") > 0; });
  node.process().pause();
  lock->commit();
  pass_time(4200ms);
  node.process().resume();

  EXPECT_EQ(ann.wait_until_closed(), "storeUnavailable");
  EXPECT_EQ(bed.count("accounts"), 0);
}

TEST(Resume, WhileASettlementIsBeingStoredIsToldOfItOnce) {
  Testbed bed({.nodes = 0, .store = Store::postgresql});
  Relay relay(bed.postgres().port());
  bed.add_node({"--role", "rooms", "--store", Postgres::url_at(relay.port())});
  Player ann(bed.add_node({"--role", "gateway"}).gateway(), "ann");
  bed.wait_until_linked();
  ann.create("skirmish");

  // The battle ends meanwhile, and its room stands still until the database answers.
  relay.stall();
  pass_time(700ms);
  ann.client().reconnect();
  ann.wait_until_online();
  pass_time(200ms);
  relay.heal();

  ann.inbox().next(Message::LEFT);
  EXPECT_EQ(ann.inbox().count(Message::SETTLEMENT), 1);
  EXPECT_EQ(gold_announced(ann), gold_of_a_battle);
}

TEST(SilentPlayer, LosesItsSeatAndRoomAfterTheHeartbeatAndTheGrace) {
  Testbed bed({.options = {"--heartbeat-seconds", "1", "--grace-seconds", "1",
                           "--empty-room-seconds", "1"}});
  RawPlayer ann(bed.node(0).gateway());
  ann.log_in("ann");
  const auto last_word = Clock::now();
  ASSERT_TRUE(ann.join("yard").isJoined());

  EXPECT_EQ(ann.wait_until_closed(), "silent");
  wait_for("the seat", [&] { return bed.count("accounts WHERE room <> 0") == 0; });
  EXPECT_GE(ms_of(Clock::now() - last_word), 1900);
  bed.wait_until_empty();
}

TEST_P(Logins, AKickEndsTheLoginAndTheVisit) {
  Testbed bed({.store = GetParam()});
  Player ann(bed.node(0).gateway(), "ann");
  Player bob(bed.node(1).gateway(), "bob");
  ann.join("yard");
  bob.join("yard");

  bed.admin_json({"kick", "ann"});
  EXPECT_EQ(ann.wait_until_ended().reason, "kicked");
  EXPECT_TRUE(eventually([&] { return players_in_view(bob) == 1; }));
  EXPECT_EQ(bed.player("ann").at("online"), false);
  EXPECT_EQ(bed.player("ann").at("room"), nullptr);
  EXPECT_EQ(bed.admin({"kick", "nobody"}).exit_code, 1);
}

}  // namespace
}  // namespace troupe::harness

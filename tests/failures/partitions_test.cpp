#include "failures/support/all.hpp"

namespace troupe::harness {
namespace {

/// Two nodes that reach each other only through relays, at the addresses that they advertise.
struct Partition : testing::Test {
  Partition() {
    // Both stop first. One that still knew the other's old address would dial past the relay.
    for (Node& node : bed.nodes()) node.process().terminate();
    for (Node& node : bed.nodes()) {
      const Relay& relay = relays.emplace_back(node.port() + 3);
      node.start({"--cluster-advertise", fmt::format("127.0.0.1:{}", relay.port())});
    }
    bed.wait_until_linked();
  }

  void expect_play_to_outlast(void (Relay::*fault)()) {
    Player ann(bed.node(0).gateway(), "ann");
    const auto yard = ann.join("yard").getRoom().getId();
    bed.move(yard, bed.node(1));
    use(ann, skill::prick);
    const auto epoch = bed.epoch_of(yard);

    for (Relay& relay : relays) (relay.*fault)();
    ann.cast(skill::prick, ann.id());
    EXPECT_EQ(reason_of(ann.inbox().next(Message::GOODBYE, 30s)), "roomUnreachable");
    ann.wait_until_acknowledged();
    EXPECT_EQ(room::as_string(ann.welcome().getNode()), "n1");
    EXPECT_EQ(ann.self().hp, full_hp - 2);
    EXPECT_EQ(bed.epoch_of(yard), epoch);

    for (Relay& relay : relays) relay.heal();
    bed.wait_until_linked();
    Player(bed.node(0).gateway(), "bob").join(yard);
    EXPECT_THAT(audit(bed), IsEmpty());
  }

  Testbed bed;
  std::deque<Relay> relays;
};

TEST_F(Partition, ACutSendsThePlayerToItsRoomsNode) {
  expect_play_to_outlast(&Relay::cut);
}

TEST_F(Partition, ASilenceSendsThePlayerToItsRoomsNode) {
  expect_play_to_outlast(&Relay::stall);
}

void expect_a_takeover_after(void (Relay::*fault)()) {
  Testbed bed({.nodes = 1, .store = Store::postgresql});
  Relay relay(bed.postgres().port());
  Node& loner = bed.add_node({"--store", Postgres::url_at(relay.port())});
  bed.wait_until_linked();
  Player ann(loner.gateway(), "ann");
  const auto yard = ann.join("yard").getRoom().getId();
  bed.move(yard, loner);
  use(ann, skill::prick);
  bed.wait_until_stored(yard, ann.tick());
  const auto epoch = bed.epoch_of(yard);

  (relay.*fault)();
  ann.refusal_of(strike_dummy(ann));
  EXPECT_EQ(reason_of(ann.inbox().next(Message::GOODBYE)), "nodeLost");
  wait_for_epoch(ann, epoch + 1);
  EXPECT_EQ(ann.self().hp, full_hp - 1);

  relay.heal();
  wait_for("a new generation", [&] { return bed.generation_of(loner) == 2; });
  bed.wait_until_linked();
  EXPECT_EQ(bed.owner_of(yard).name(), "n0");
  // The first kill was neither stored nor announced. The client sent its strike again.
  ann.inbox().next(Message::REWARD);
  EXPECT_EQ(gold_announced(ann), gold_of_a_dummy);
  EXPECT_EQ(bed.balance("ann", "gold"), gold_of_a_dummy);
  EXPECT_EQ(bed.count(fmt::format("ledger WHERE epoch = {}", epoch)), 0);
  EXPECT_THAT(audit(bed), IsEmpty());
}

TEST(NodeWithoutTheDatabase, LosesItsRoomsAndTellsItsPlayersAfterACut) {
  expect_a_takeover_after(&Relay::cut);
}

TEST(NodeWithoutTheDatabase, LosesItsRoomsAndTellsItsPlayersAfterASilence) {
  expect_a_takeover_after(&Relay::stall);
}

TEST(AdvertisedAddress, IsWhereClientsResumeWhateverTheNodeIsBoundTo) {
  Testbed bed;
  const Relay front(bed.node(1).port());
  restart(bed.node(1), {"--advertise", fmt::format("127.0.0.1:{}", front.port()), "--cluster-bind",
                        "127.0.0.2"});
  bed.wait_until_linked();
  EXPECT_EQ(bed.status()[1].at("port"), front.port());

  Player ann(bed.node(0).gateway(), "ann");
  ann.join("yard");
  ann.client().reconnect();
  use(ann, skill::prick);
  EXPECT_EQ(ann.client().gateway().port, front.port());
}

}  // namespace
}  // namespace troupe::harness

#include "core/crypto.hpp"
#include "failures/support/all.hpp"
#include "failures/support/load.hpp"
#include "failures/support/udp_relay.hpp"
#include "net/udp/cipher.hpp"
#include "troupe/core.hpp"

namespace troupe::harness {
namespace {

void wait_until_on_udp(Player& player) {
  wait_for("the move to UDP", [&] { return player.client().is_on_udp(); });
}

/// The hp that a player has left show how many of its inputs the room has taken.
class Pricking {
 public:
  explicit Pricking(Player& player) : player_(player), hp_(player.self().hp) {}

  void wait_for_more(int count) {
    wait_for("more inputs", [this, goal = hp_ - count] { return player_.self().hp <= goal; });
  }

  void expect_each_taken_once() {
    repeat_.reset();
    player_.wait_until_acknowledged();
    EXPECT_EQ(player_.self().hp, hp_);
    EXPECT_TRUE(player_.mirror_is_true());
  }

 private:
  Player& player_;
  int hp_;
  std::optional<Repeat> repeat_{std::in_place, 25ms, [this] {
                                  hp_ -= player_.cast(skill::prick, player_.id()) != 0 ? 1 : 0;
                                }};
};

/// One node, whose UDP passes through a relay.
struct UdpPath : testing::Test {
  UdpPath() { relay.lead_to(node.port()); }

  UdpRelay relay;
  Testbed bed{{.nodes = 1, .options = relay.node_options(), .over_udp = true}};
  Node& node = bed.node(0);
};

TEST_F(UdpPath, PlayGoesOnThroughLossAndChangesOfAddress) {
  relay.drops = [random = Random{1}]() mutable { return random.below(100) < 15; };
  Player ann(node.gateway(), "ann");
  ann.join("yard");
  Pricking pricking(ann);
  wait_until_on_udp(ann);
  for (int change = 0; change < 3; ++change) {
    relay.change_address();
    pricking.wait_for_more(10);
  }
  pricking.expect_each_taken_once();
  EXPECT_EQ(ann.disconnects(), 0);
  EXPECT_EQ(metric(node, "udp_players"), 1);
}

TEST_F(UdpPath, WhereItIsBlockedAPlayerStaysOnTlsAndBenchFails) {
  relay.drops = [] { return true; };
  Player ann(node.gateway(), "ann");
  ann.join("yard");
  Pricking pricking(ann);
  pricking.wait_for_more(10);
  EXPECT_FALSE(ann.client().is_on_udp());
  relay.drops = [] { return false; };
  wait_until_on_udp(ann);
  pricking.expect_each_taken_once();
  EXPECT_EQ(ann.disconnects(), 0);

  relay.drops = [] { return true; };
  const std::string workload = TROUPE_SOURCE_DIR "/tests/fixtures/workloads/parties.jsonc";
  const Finished bench =
      bed.bench({"--sessions", "2", "--seconds", "0.5", "--warm-up", "0", "--workload", workload});
  EXPECT_EQ(bench.exit_code, 1);
  EXPECT_THAT(bench.err, HasSubstr("2 players could not use UDP"));
}

TEST_F(UdpPath, WhenItStopsWorkingAPlayerGoesBackToTlsAndLosesNothing) {
  Player ann({.gateways = {node.gateway()}, .guest = "ann", .udp_pause = 3s});
  ann.wait_until_online();
  ann.join("yard");
  wait_until_on_udp(ann);
  const std::string first_key = hex_of(room::as_bytes(ann.welcome().getUdp().getClientKey()));
  Pricking pricking(ann);
  relay.drops = [] { return true; };
  wait_for("a resume", [&] { return ann.disconnects() == 1 && ann.client().online(); });
  relay.drops = [] { return false; };
  pricking.wait_for_more(1);
  EXPECT_FALSE(ann.client().is_on_udp());

  wait_until_on_udp(ann);
  pricking.expect_each_taken_once();
  EXPECT_NE(hex_of(room::as_bytes(ann.welcome().getUdp().getClientKey())), first_key);
  EXPECT_EQ(ann.disconnects(), 1);
}

TEST_F(UdpPath, AStrangerGetsNoAnswerToReplaysOrForgeriesAndTakesNothingOver) {
  Player ann(node.gateway(), "ann");
  ann.join("yard");
  wait_until_on_udp(ann);
  Pricking pricking(ann);
  pricking.wait_for_more(5);

  UdpSocket stranger;
  for (Bytes datagram : std::vector(relay.from_player())) {
    stranger.send(datagram, node.port());
    datagram[11] = 0x7f;  // A number that is far ahead.
    stranger.send(datagram, node.port());
    datagram.resize(1500);
    stranger.send(datagram, node.port());
  }
  for (std::size_t size = 0; size < 64; ++size)
    stranger.send(secure_random_bytes(size), node.port());
  pricking.wait_for_more(5);
  EXPECT_THAT(stranger.received, IsEmpty());

  // One who can see a datagram may also get a copy to the node first.
  std::size_t raced_bytes = 0;
  relay.drops = [&, seen = relay.from_player().size()]() mutable {
    if (std::exchange(seen, relay.from_player().size()) == seen || raced_bytes > 300) return false;
    stranger.send(relay.from_player().back(), node.port());
    raced_bytes += relay.from_player().back().size();
    return false;
  };
  pricking.wait_for_more(10);
  relay.drops = [] { return false; };
  pricking.expect_each_taken_once();
  std::size_t answered_bytes = 0;
  for (const Bytes& datagram : stranger.received) answered_bytes += datagram.size();
  EXPECT_GT(answered_bytes, 0);
  EXPECT_LE(answered_bytes, raced_bytes);
  EXPECT_EQ(ann.disconnects(), 0);
}

TEST(Udp, AClientCannotAimTheStreamAtAnAddressThatHasNotAnswered) {
  namespace udp = net::udp;
  Testbed bed({.nodes = 1});
  RawPlayer cheat(bed.node(0).gateway());
  const auto offer = cheat
                         .ask([](wire::ClientMessage::Builder message) {
                           message.initLogin().setVersion(wire::PROTOCOL_VERSION);
                           message.getLogin().setGuest("cheat");
                           message.getLogin().setUdp(true);
                         })
                         .getWelcome()
                         .getUdp();
  udp::Key client_key;
  udp::Key node_key;
  std::ranges::copy(offer.getClientKey(), client_key.begin());
  std::ranges::copy(offer.getNodeKey(), node_key.begin());
  EXPECT_NE(client_key, node_key);
  udp::Cipher cipher(offer.getConnection(), client_key, node_key);

  UdpSocket victim;
  for (const udp::Body& body : {udp::Body(udp::Hello{}), udp::Body(udp::Response{}),
                                udp::Body(udp::Data{.ack_now = true})}) {
    std::array<std::uint8_t, udp::max_datagram_bytes> buffer;
    const std::size_t size = cipher.seal(body, buffer);
    victim.received.clear();
    victim.send(ByteSpan(buffer).first(size), offer.getPort());
    cheat.ask([](wire::ClientMessage::Builder message) { message.setPing(); });
    wait_for("a challenge", [&] { return !victim.received.empty(); });
    ASSERT_EQ(victim.received.size(), 1);
    EXPECT_EQ(victim.received[0].size(), size);
    EXPECT_TRUE(std::holds_alternative<udp::Challenge>(cipher.open(victim.received[0])->body));
  }
  cheat.send([](wire::ClientMessage::Builder message) { message.setMovedToUdp(); });
  EXPECT_EQ(cheat.wait_until_closed(), "malformed");
}

TEST(Udp, PlayersOnSeveralLoopsLoseNothingInMovesADrainAndAKill) {
  Testbed bed(
      {.nodes = 3, .store = Store::postgresql, .options = {"--loops", "3"}, .over_udp = true});
  Crowd crowd(bed, "parties", 36);
  Player ann(bed.node(0).gateway(), "ann");
  const auto yard = ann.join("yard").getRoom().getId();
  Pricking pricking(ann);
  const auto wait_for_all = [&] {
    wait_for("all to be on UDP", [&] { return total_of(bed, "udp_players") == 37; });
    pricking.wait_for_more(5);
  };
  for (Node& node : bed.nodes()) {
    bed.move(yard, node);
    wait_for_all();
  }
  EXPECT_EQ(ann.disconnects(), 0);

  bed.admin_json({"drain", "n0"});
  wait_for("n0 to empty", [&] { return metric(bed.node(0), "players") == 0; });
  wait_for_all();
  bed.node_named(room::as_string(ann.welcome().getNode())).process().kill();
  wait_for_all();
  pricking.expect_each_taken_once();
  EXPECT_EQ(ann.disconnects(), 2);
  EXPECT_THAT(crowd.stop(Loss::nothing), IsEmpty());
}

TEST(Udp, ANodeOnEveryAddressAnswersFromTheOneThatWasDialledAndAGoodbyeArrives) {
  Testbed bed({.nodes = 0, .over_udp = true});
  for (const char* everywhere : {"0.0.0.0", "::"}) {
    Node& node = bed.add_node({"--bind", everywhere, "--advertise", "127.0.0.1", "--cluster-bind",
                               "127.0.0.1", "--udp-advertise", "127.0.0.2"});
    Player ann(node.gateway(), "ann");
    wait_until_on_udp(ann);
    ann.join("yard");
    bed.admin_json({"kick", "ann"});
    EXPECT_EQ(ann.wait_until_ended().reason, "kicked");
  }
}

TEST(Udp, ATakenPortStopsANodeUnlessItIsOff) {
  Testbed bed({.nodes = 1, .over_udp = true});
  Node& node = bed.node(0);
  node.process().terminate();
  const UdpSocket squatter(node.port());
  EXPECT_THAT([&] { node.start(); }, testing::ThrowsMessage<std::exception>(
                                         HasSubstr("cannot listen for UDP on 127.0.0.1")));
  node.start({"--no-udp"});
  Player ann(node.gateway(), "ann");
  ann.join("yard");
  EXPECT_FALSE(ann.welcome().hasUdp());
}

}  // namespace
}  // namespace troupe::harness

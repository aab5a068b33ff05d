#include <sys/resource.h>

#include <deque>

#include "bots/processes.hpp"
#include "core/crypto.hpp"
#include "safety/site.hpp"
#include "troupe/core.hpp"

namespace troupe::harness {
namespace {

std::string goodbye_detail(RawPlayer& player) {
  return player.inbox().next(Message::GOODBYE).getGoodbye().getDetail();
}

Bytes chats(std::uint64_t room, std::uint32_t count) {
  Bytes bytes;
  for (std::uint32_t number = 1; number <= count; ++number) {
    append(bytes, bots::encode([&](wire::ClientMessage::Builder out) {
             out.initInput().setNumber(number);
             out.getInput().setRoom(room);
             out.getInput().setChat("");
           }));
  }
  return bytes;
}

TEST(Limits, AFloodCutsOffItsSenderOnly) {
  Site site;
  Player ann(site.gateway(), "ann");
  ann.join("yard");
  RawPlayer eve(site.gateway());
  eve.log_in("eve");
  eve.send_bytes(chats(0, 5000));
  EXPECT_EQ(eve.wait_until_closed(), "flooding");
  EXPECT_THAT(goodbye_detail(eve), HasSubstr("100 messages a second"));
  EXPECT_TRUE(ann.mirror_is_true());
  EXPECT_EQ(metric(site.node(0), R"(goodbyes_total{reason="flooding"})"), 1);
}

TEST(Limits, InputsThatOutrunTheirAcknowledgementsAreAFlood) {
  Site site({"--unacknowledged-inputs", "5"});
  RawPlayer eve(site.gateway());
  eve.log_in("eve");
  eve.send_bytes(chats(eve.join("yard").getJoined().getRoom().getId(), 200));
  EXPECT_EQ(eve.wait_until_closed(), "flooding");
  EXPECT_THAT(goodbye_detail(eve), HasSubstr("at most 5 inputs"));
}

TEST(Limits, AMessagePastTheSizeIsRefusedFromItsLengthAlone) {
  Site site({"--message-bytes", "300"});
  RawPlayer stranger(site.gateway());
  stranger.send_bytes(ByteSpan(framed(Bytes(16385))).first(bots::length_prefix_size));
  EXPECT_EQ(stranger.wait_until_closed(), "tooLarge");
  EXPECT_THAT(goodbye_detail(stranger), HasSubstr("16384 bytes"));

  RawPlayer eve(site.gateway());
  eve.log_in("eve");
  eve.send_bytes(ByteSpan(framed(Bytes(301))).first(bots::length_prefix_size));
  EXPECT_EQ(eve.wait_until_closed(), "tooLarge");
  EXPECT_THAT(goodbye_detail(eve), HasSubstr("300 bytes"));
}

TEST(Limits, ADeeplyNestedInputEndsItsConnection) {
  Site site;
  RawPlayer eve(site.gateway());
  eve.log_in("eve");
  eve.send([](wire::ClientMessage::Builder out) {
    out.initInput().setNumber(1);
    auto inner = out.getInput().initPlay();
    for (int depth = 0; depth < 20; ++depth)
      inner = inner.initAsAnyStruct(0, 1).getPointerSection()[0];
  });
  EXPECT_EQ(eve.wait_until_closed(), "malformed");
  EXPECT_THAT(goodbye_detail(eve), HasSubstr("nested"));
}

TEST(Limits, RandomMessagesEndTheirConnectionWithAReason) {
  Site site;
  Player ann(site.gateway(), "ann");
  ann.join("yard");
  Random random{1};
  for (int run = 0; run < 100; ++run) {
    Bytes noise(std::size_t{8} * (1 + random.below(40)));
    std::ranges::generate(noise, [&] { return random.below(256); });
    RawPlayer eve(site.gateway());
    eve.send_bytes(framed(noise));
    EXPECT_EQ(eve.wait_until_closed(), "malformed") << hex_of(noise);
  }
  EXPECT_TRUE(ann.mirror_is_true());
}

TEST(Limits, ASocketThatNeverLogsInIsClosedEvenIfItTrickles) {
  Site site({"--login-seconds", "1"});
  RawPlayer mute(site.gateway());
  Wire browser(on_loopback(site.node(0).port() + 1));
  RawPlayer slow(site.gateway());
  slow.send_bytes(Bytes{0, 16, 0, 0});
  const Repeat trickle(100ms, [&] { slow.send_bytes(Bytes{0}); });
  EXPECT_EQ(mute.wait_until_closed(), "loginRequired");
  EXPECT_EQ(slow.wait_until_closed(), "loginRequired");
  EXPECT_EQ(browser.wait_until_closed(), "");
}

TEST(Limits, IdleSocketsOfAnAddressMakeWayForItsPlayers) {
  Site site({"--waiting-per-address", "3", "--login-seconds", "100", "--loops", "1"});
  std::deque<RawPlayer> idle;
  for (int i = 0; i < 4; ++i) idle.emplace_back(site.gateway());
  EXPECT_EQ(idle[0].wait_until_closed(), "tooManyConnections");

  std::deque<Player> behind_one_router;
  for (int i = 0; i < 10; ++i)
    behind_one_router.emplace_back(site.gateway(), fmt::format("p{}", i));
  EXPECT_EQ(metric(site.node(0), "players"), 10);
}

TEST(Limits, ANodeWithoutDescriptorsPlaysOnAndDoesNotSpin) {
  Site site({"--login-seconds", "100"});
  Player ann(site.gateway(), "ann");
  ann.join("yard");
  const pid_t pid = site.node(0).process().pid();
  const rlimit few{100, 100};
  ASSERT_EQ(prlimit(pid, RLIMIT_NOFILE, &few, nullptr), 0);
  std::deque<RawPlayer> idle;
  for (int i = 0; i < 150; ++i) idle.emplace_back(site.gateway());
  wait_for_log(site.node(0), "cannot accept a connection");

  const double before = bots::process_usage({pid}).cpu_seconds;
  pass_time(1s);
  EXPECT_LT(bots::process_usage({pid}).cpu_seconds - before, 0.3);
  walk(ann, grid::Direction::right);
  idle.clear();
  EXPECT_TRUE(Player(site.gateway(), "bob").join("yard").hasRoom());
}

TEST(Limits, AnAccountOpensOnlySoManyRooms) {
  Site site({"--rooms-per-account", "2"});
  Player ann(site.gateway(), "ann");
  ann.create("first", "yard");
  ann.create("second", "yard");
  EXPECT_EQ(ann.outcome_of(ann.client().create("third", "yard")), "tooManyRooms");
  EXPECT_EQ(ann.outcome_of(ann.client().join("third", "yard")), "tooManyRooms");
  EXPECT_EQ(ann.outcome_of(ann.client().join("lane")), "joined");
}

TEST(Limits, NamesAndChatHaveALengthAndChatARate) {
  Site site({"--chat-bytes", "10", "--chats-per-second", "1", "--chat-burst", "3"});
  EXPECT_EQ(login_outcome({{site.gateway()}, std::string(65, 'n')}), "badName");
  Player ann(site.gateway(), std::string(64, 'n'));
  EXPECT_EQ(ann.welcome().getMaxChatBytes(), 10);
  EXPECT_EQ(ann.outcome_of(ann.client().create(std::string(65, 'r'), "yard")), "badName");
  ann.join("yard");
  EXPECT_EQ(ann.refusal_of(ann.client().chat("12345678901")), "badChat");
  const std::uint32_t first = ann.client().chat("1234567890");
  for (int i = 0; i < 8; ++i) ann.client().chat("more");
  EXPECT_EQ(ann.refusal_of(ann.client().chat("enough")), "tooManyChats");
  EXPECT_EQ(ann.refusal_of(first), "");
}

TEST(Limits, AFullNodeRefusesAsBusyAndTheClientGetsInOnceThereIsRoom) {
  Site site({"--max-players", "1"});
  std::optional<Player> ann(std::in_place, site.gateway(), "ann");
  Player bob({.gateways = {site.gateway()}, .guest = "bob"});
  EXPECT_EQ(reason_of(bob.inbox().next(Message::GOODBYE)), "busy");
  ann.reset();
  bob.wait_until_online();
}

TEST(Limits, BenchCountsThoseTurnedAwayApartFromErrors) {
  Cluster cluster({.options = {"--guests", "--max-players", "6"}});
  const Finished bench = cluster.bench({"--sessions", "10", "--seconds", "1", "--warm-up", "0"});
  EXPECT_EQ(bench.exit_code, 0) << bench.err;
  const Json report = bench.json();
  EXPECT_EQ(report["sessions"], 6);
  EXPECT_EQ(report["turned_away"], 4);
  EXPECT_GE(report["refusals"]["busy"], 4);
}

TEST(ProxyProtocol, LimitsAndLogsUseTheAddressInTheHeader) {
  using namespace std::string_literals;
  Site site(
      {"--proxy-protocol", "--waiting-per-address", "1", "--login-seconds", "100", "--loops", "1"});
  const auto from = [&](const std::string& header) {
    auto player = std::make_unique<RawPlayer>(site.gateway());
    player->send_bytes(bytes_of(header));
    return player;
  };
  const auto first = from("PROXY TCP4 192.0.2.7 192.0.2.1 5000 7700\r\n");
  const auto other = from("PROXY TCP6 2001:db8::7 2001:db8::1 5000 7700\r\n");
  const auto second = from("\r\n\r\n\0\r\nQUIT\n\x21\x11\0\x0c\xc0\0\x02\x07\xc0\0\x02\x01pppp"s);
  wait_for_log(site.node(0), "at 192.0.2.7: tooManyConnections");
  EXPECT_EQ(other->log_in("ann").getAccount(), "ann");
  EXPECT_EQ(metric(site.node(0), R"(goodbyes_total{reason="tooManyConnections"})"), 1);
  EXPECT_EQ(login_outcome({{site.gateway()}, "headless"}), "unreachable");
}

TEST(ProxyProtocol, AHeaderIsNotBelievedUnlessAskedFor) {
  Site site;
  RawPlayer eve(site.gateway());
  eve.send_bytes(bytes_of("PROXY TCP4 192.0.2.7 192.0.2.1 5000 7700\r\n"));
  EXPECT_EQ(eve.wait_until_closed(), "tooLarge");
  wait_for_log(site.node(0), "at 127.0.0.1: tooLarge");
}

}  // namespace
}  // namespace troupe::harness

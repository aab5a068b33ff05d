#include <gmock/gmock.h>

#include <set>

#include "cluster/support/cluster.hpp"
#include "cluster/support/player.hpp"
#include "cluster/support/raw_player.hpp"
#include "core/crypto.hpp"

namespace troupe::harness {
namespace {

struct Protocol : testing::Test {
  Cluster cluster;
  bots::Gateway gateway = cluster.node(0).gateway();
  Player ann{gateway, "ann"};
};

std::set<std::string> names_of(capnp::List<wire::RoomInfo>::Reader rooms) {
  std::set<std::string> names;
  for (const auto room : rooms) names.insert(room.getName());
  return names;
}

TEST_F(Protocol, AWelcomeNamesThePlayerAndWhereToResume) {
  const auto welcome = ann.welcome();
  EXPECT_EQ(welcome.getAccount(), "ann");
  EXPECT_EQ(type_of(ann.id()), ObjectType::player);
  EXPECT_EQ(welcome.getProfile().getLevel(), 1);
  ASSERT_EQ(welcome.getGateways().size(), 1);
  EXPECT_EQ(welcome.getGateways()[0].getPort(), gateway.port);
  EXPECT_EQ(ann.outcome_of(ann.client().ping()), "pong");
}

TEST_F(Protocol, AJoinBringsAllThatIsNeededToDrawTheRoom) {
  const auto joined = ann.join("town");
  EXPECT_EQ(joined.getRoom().getKind(), "world");
  EXPECT_EQ(joined.getTickMs(), 50);
  EXPECT_TRUE(ann.world().terrain().is_floor(ann.self().cell));
  EXPECT_EQ(ann.world().skills().at(2).range, 10);
  EXPECT_EQ(ann.self().hp, 200);
}

TEST_F(Protocol, TheListHasPublicRoomsAndBlueprints) {
  Player bob(gateway, "bob");
  ann.create("ann's", "town");
  bob.create("training");

  const auto list = ann.inbox().answer_to(ann.client().list_rooms()).getRooms();
  EXPECT_THAT(names_of(list.getRooms()), testing::ElementsAre("ann's"));
  EXPECT_THAT(names_of(list.getBlueprints()), testing::IsSupersetOf({"town", "training"}));
}

TEST_F(Protocol, CreateOpensANewRoomAndJoinFindsOne) {
  Player bob(gateway, "bob");
  const std::uint64_t first = ann.join("town").getRoom().getId();
  EXPECT_EQ(bob.join("town").getRoom().getId(), first);
  EXPECT_NE(bob.create("town").getRoom().getId(), first);
  EXPECT_TRUE(eventually([&] { return ann.world().find(bob.id()) == nullptr; }));
  EXPECT_EQ(bob.join(first).getRoom().getId(), first);
  EXPECT_EQ(bob.inbox().count(Message::LEFT), 2);
}

TEST_F(Protocol, AFullRoomRefusesItsIdAndGetsASecondInstanceByName) {
  std::deque<Player> crowd;
  std::set<std::uint64_t> rooms;
  for (int i = 0; i < 50; ++i) {
    Player& player = crowd.emplace_back(gateway, "p" + std::to_string(i));
    rooms.insert(player.join("bench-rooms").getRoom().getId());
  }
  ASSERT_EQ(rooms.size(), 1);
  EXPECT_EQ(ann.outcome_of(ann.client().join(*rooms.begin())), "roomFull");
  EXPECT_NE(ann.join("bench-rooms").getRoom().getId(), *rooms.begin());
}

TEST_F(Protocol, ARefusedRequestHasAReasonAndLeavesThePlayerWhereItWas) {
  Player bob(gateway, "bob");
  const std::uint64_t battle = bob.create("waves").getRoom().getId();
  EXPECT_EQ(ann.outcome_of(ann.client().leave()), "notInRoom");

  const std::uint64_t town = ann.join("town").getRoom().getId();
  EXPECT_EQ(ann.outcome_of(ann.client().join("nowhere")), "noSuchRoom");
  EXPECT_EQ(ann.outcome_of(ann.client().join(999'999)), "noSuchRoom");
  EXPECT_EQ(ann.outcome_of(ann.client().join(battle)), "privateRoom");
  EXPECT_EQ(ann.outcome_of(ann.client().join(town)), "alreadyInRoom");
  EXPECT_EQ(ann.outcome_of(ann.client().create(std::string(500, 'x'), "town")), "badName");
  EXPECT_EQ(ann.client().room(), town);
  EXPECT_TRUE(ann.mirror_is_true());
}

TEST_F(Protocol, ARefusedInputHasAReasonAndIsAcknowledged) {
  ann.join("town");
  EXPECT_EQ(ann.refusal_of(ann.cast(999)), "unknownSkill");
  EXPECT_EQ(ann.refusal_of(ann.cast(3)), "noTarget");
  EXPECT_EQ(ann.refusal_of(ann.cast(5, ann.id())), "");
  EXPECT_EQ(ann.refusal_of(ann.cast(5, ann.id())), "onCooldown");
  EXPECT_EQ(ann.refusal_of(ann.client().chat(std::string(2000, 'x'))), "badChat");
  ann.wait_until_acknowledged();
}

TEST_F(Protocol, ChatReachesItsRoomOnlyAndStaysText) {
  Player bob(gateway, "bob");
  Player cat(gateway, "cat");
  ann.join("town");
  bob.join("town");
  cat.join("field");
  const std::string line = "<b>'; DROP TABLE rooms; -- \"héllo\"";
  ann.client().chat(line);

  const auto chat = bob.inbox().next(Message::CHAT).getChat();
  EXPECT_EQ(chat.getName(), "ann");
  EXPECT_EQ(chat.getPlayer(), bits_of(ann.id()));
  EXPECT_EQ(chat.getText(), line);
  cat.client().chat("anyone?");
  EXPECT_EQ(cat.inbox().next(Message::CHAT).getChat().getName(), "cat");
}

TEST_F(Protocol, LeavingEndsTheVisitAndKeepsTheLogin) {
  ann.join("town");
  EXPECT_EQ(ann.outcome_of(ann.client().leave()), "asked");
  EXPECT_EQ(ann.client().room(), 0);
  EXPECT_EQ(ann.join("field").getRoom().getBlueprint(), "field");
}

TEST_F(Protocol, AClientThatAsksGetsPlainMessages) {
  ann.join("town");
  RawPlayer raw(gateway);
  EXPECT_EQ(raw.log_in("raw", true).getAccount(), "raw");
  EXPECT_TRUE(raw.join("town").isJoined());
  const auto snapshot = raw.inbox().next(Message::SNAPSHOT).getSnapshot();
  EXPECT_GE(snapshot.getBody().getAs<wire::world::Snapshot>().getCreatures().size(), 2);
  ann.cast(2);
  EXPECT_EQ(raw.inbox().next(Message::FRAME).getFrame().getRoom(), ann.client().room());
}

TEST_F(Protocol, MessagesMayComeAByteAtATimeOrManyAtOnce) {
  RawPlayer raw(gateway);
  for (const std::uint8_t byte : guest_login("raw")) {
    raw.send_bytes({&byte, 1});
    pass_time(1ms);
  }
  raw.inbox().next(Message::WELCOME);

  Bytes pings;
  for (std::uint32_t request = 2; request <= 100; ++request) {
    append(pings, bots::encode([&](auto message) {
             message.setRequest(request);
             message.setPing();
           }));
  }
  raw.send_bytes(pings);
  raw.inbox().answer_to(100);
  EXPECT_EQ(raw.inbox().count(Message::PONG), 99);
}

TEST_F(Protocol, BadBytesEndThatConnectionWithAReason) {
  ann.join("town");
  const Bytes login = guest_login("raw");
  const Bytes cut_short = framed(ByteSpan(login).subspan(bots::length_prefix_size, 24));
  const std::vector<std::pair<Bytes, std::string>> cases{
      {framed({}), "malformed"},
      {framed(bytes_of("not a message")), "malformed"},
      {framed(Bytes(64, 0xff)), "malformed"},
      {cut_short, "malformed"},
      {Bytes{0xff, 0xff, 0xff, 0x7f}, "tooLarge"},
      {copy_of(bytes_of("GET / HTTP/1.1\r\n\r\n")), "tooLarge"},
      {bots::encode([](auto message) { message.initJoinByName().setName("town"); }),
       "loginRequired"},
      {bots::encode([](auto message) { message.initLogin().setVersion(999); }), "wrongVersion"},
      {guest_login(std::string(500, 'x')), "badName"}};

  for (const auto& [bytes, reason] : cases) {
    RawPlayer raw(gateway);
    raw.send_bytes(bytes);
    EXPECT_EQ(raw.wait_until_closed(), reason) << hex_of(bytes);
  }
  EXPECT_TRUE(ann.mirror_is_true());
  EXPECT_EQ(ann.disconnects(), 0);
}

TEST_F(Protocol, AnInputOfTheWrongShapeHarmsNobodyElse) {
  Player bob(gateway, "bob");
  ann.join("town");
  bob.join("town");
  bob.client().play([](capnp::AnyPointer::Builder body) { body.setAs<capnp::Text>("no struct"); });

  EXPECT_TRUE(
      eventually([&] { return bob.client().ended() || bob.inbox().count(Message::REFUSAL); }));
  EXPECT_EQ(ann.refusal_of(ann.cast(2)), "");
  EXPECT_TRUE(ann.mirror_is_true());
}

TEST(Guests, AreRefusedUnlessAllowed) {
  Cluster cluster({.options = {}});
  Player ann({.gateways = {cluster.node(0).gateway()}, .guest = "ann"});
  EXPECT_EQ(ann.wait_until_ended().reason, "guestsNotAllowed");
}

}  // namespace
}  // namespace troupe::harness

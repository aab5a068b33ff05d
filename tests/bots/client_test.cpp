#include "troupe/client.hpp"

#include <gmock/gmock.h>

#include "bots/mock_gateway.hpp"

namespace troupe::bots {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::Pair;

// The client's time is the test's, so nothing here waits for a timeout.
class ClientTest : public testing::Test, protected Client::Listener {
 protected:
  void on_message(wire::ServerMessage::Reader message) override {
    if (message.isFrame()) frame_epochs.push_back(message.getFrame().getEpoch());
    if (message.isRefusal()) {
      refusals.emplace_back(message.getRefusal().getInput(),
                            message.getRefusal().getReason().cStr());
    }
    acks += message.isAck() ? 1 : 0;
  }
  void on_answer(const Answer& answer) override {
    const std::string value(answer.value.bytes.begin(), answer.value.bytes.end());
    answers.emplace_back(answer.input + answer.request, value + answer.refusal);
  }
  void on_disconnect(const Ending& ending) override { disconnects.push_back(ending.reason); }
  void on_end(const Ending& ending) override { end = ending; }

  void start(std::vector<Gateway> gateways) {
    client.emplace(loop, ClientOptions{std::move(gateways), "ann"}, static_cast<Listener&>(*this),
                   now);
  }

  void enter_room() {
    first.others = {first.address(), second.address()};
    start({first.address()});
    run_until([&] { return client->online(); });
    client->join("town");
    run_until([&] { return acks == 1; });
  }

  void run_until(const std::function<bool()>& condition, TimeSpan step = {}) {
    for (const Time deadline = Clock::now() + 10s; !condition(); loop.run_for(1ms)) {
      if (Clock::now() > deadline) throw std::runtime_error("timed out");
      client->update(now += step);
    }
  }

  void play(int count) {
    for (int i = 0; i < count; ++i)
      client->play([](auto body) { body.template initAs<wire::Left>(); });
  }

  void wait_for_acks() {
    run_until([&] { return client->unacknowledged() == 0; }, 10ms);
  }

  /// Waits until the client has read what `first` has sent, and `first` the client's answers.
  void exchange_messages() {
    const auto refusals_before = refusals.size();
    first.last_peer().send_refusal(0, "marker");
    run_until([&] { return refusals.size() > refusals_before && refusals.back().first == 0; });
    refusals.pop_back();
    const int pings = first.pings;
    client->ping();
    run_until([&] { return first.pings > pings; });
  }

  /// Sends so many messages, which `first` reads and does not answer.
  void send_unanswered(std::size_t count) {
    first.intercept = ignore_inputs;
    const std::size_t before = first.inputs.size();
    for (std::size_t i = 0; i < count; ++i) client->send("step");
    run_until([&] { return first.inputs.size() == before + count; });
  }

  static bool ignore_inputs(MockGateway::Peer& /*peer*/, Request request) {
    return request.isInput();
  }

  boost::asio::io_context loop;
  MockGateway first{loop};
  MockGateway second{loop};
  Time now;
  std::optional<Client> client;
  std::vector<std::uint32_t> frame_epochs;
  std::vector<std::string> disconnects;
  std::vector<std::pair<std::uint32_t, std::string>> refusals;
  std::vector<std::pair<std::uint32_t, std::string>> answers;
  std::optional<Ending> end;
  int acks = 0;
};

TEST_F(ClientTest, NamesItsKeptScenesWhenItResumesAndForgetsThemIfTheNodeHasAnotherList) {
  enter_room();
  std::vector<std::vector<std::uint64_t>> lists;
  first.intercept = second.intercept = [&](MockGateway::Peer&, Request request) {
    if (!request.isLogin()) return false;
    auto& list = lists.emplace_back();
    for (const std::uint64_t id : request.getLogin().getKeptScenes()) list.push_back(id);
    return false;
  };
  first.last_peer().send([](Reply reply) { reply.setKeepScene(5); });
  first.last_peer().send_scene();
  first.last_peer().send([](Reply reply) { reply.setKeepScene(6); });
  first.last_peer().socket.shutdown(boost::asio::socket_base::shutdown_send);
  run_until([&] { return acks == 2; });

  second.last_peer().send([](Reply reply) { reply.initKeptScene().setId(6); });
  run_until([&] { return acks == 3; });
  EXPECT_THAT(lists, ElementsAre(ElementsAre(5), ElementsAre()));
}

TEST_F(ClientTest, ResumesOnAGatewayItWasToldOfAndResendsWhatWasNotAcknowledged) {
  enter_room();
  client->chat("one");
  run_until([&] { return client->unacknowledged() == 0; });
  first.intercept = ignore_inputs;
  client->chat("two");
  run_until([&] { return first.inputs.size() == 2; });

  first.last_peer().socket.close();
  run_until([&] { return !disconnects.empty(); });
  client->chat("three");
  run_until([&] { return client->unacknowledged() == 0; });

  EXPECT_THAT(second.logins, ElementsAre("resume"));
  EXPECT_THAT(second.inputs, ElementsAre(2, 3));
  EXPECT_THAT(disconnects, ElementsAre("connectionLost"));
}

TEST_F(ClientTest, SendsAgainWhatACrashUndidExceptForChat) {
  enter_room();
  play(2);
  client->chat("three");
  play(1);
  wait_for_acks();
  first.intercept = ignore_inputs;
  play(1);

  second.ack_on_resume = 1;
  first.last_peer().socket.close();
  wait_for_acks();
  EXPECT_THAT(second.inputs, ElementsAre(2, 4, 5));
}

TEST_F(ClientTest, ReportsTheResultOfAnInputOnce) {
  first.intercept = second.intercept = [](MockGateway::Peer& peer, Request request) {
    if (request.isInput()) peer.send_refusal(request.getInput().getNumber(), "onCooldown");
    return false;
  };
  enter_room();
  play(1);
  wait_for_acks();
  first.last_peer().socket.close();
  play(1);
  wait_for_acks();

  EXPECT_THAT(second.inputs, ElementsAre(1, 2));
  EXPECT_THAT(refusals, ElementsAre(Pair(1, "onCooldown"), Pair(2, "onCooldown")));
}

TEST_F(ClientTest, SendsNothingOldToARoomThatFellBackToACheckpoint) {
  enter_room();
  play(2);
  wait_for_acks();
  first.intercept = ignore_inputs;
  play(1);
  exchange_messages();
  first.last_peer().rewound_epoch = 2;
  first.last_peer().send_view(2, 1);
  exchange_messages();
  EXPECT_THAT(refusals, ElementsAre(Pair(3, "rewound")));
  EXPECT_EQ(client->unacknowledged(), 0);

  // What it has sent since is kept through the next crash.
  play(1);
  first.last_peer().send_ack(4);
  first.last_peer().send_view(3, 1);
  exchange_messages();
  EXPECT_THAT(first.inputs, ElementsAre(1, 2, 3, 4, 4));
}

TEST_F(ClientTest, ANewStayInTheSameRoomGetsNoInputOfTheOld) {
  enter_room();
  play(2);
  wait_for_acks();
  first.last_peer().stay = 2;
  first.last_peer().send_view(1, 0);
  exchange_messages();
  EXPECT_THAT(first.inputs, ElementsAre(1, 2));
}

TEST_F(ClientTest, KeepsABoundedTailAndResendsItWithinTheGatewaysLimits) {
  enter_room();
  play(Outbox::max_tail + 10);
  wait_for_acks();
  first.intercept = ignore_inputs;
  client->update(now += 2s);
  first.inputs.clear();
  first.last_peer().send_view(2, 0);
  exchange_messages();

  EXPECT_EQ(client->unacknowledged(), Outbox::max_tail);
  EXPECT_EQ(first.inputs.size(), Outbox::burst);
  EXPECT_EQ(first.inputs.front(), 11);
}

TEST_F(ClientTest, ResumesAtOnceAndPassesOverADeadGateway) {
  MockGateway dead(loop);
  dead.intercept = [](MockGateway::Peer& peer, Request) {
    peer.socket.close();
    return true;
  };
  // Whichever of the others it picks first, one order has the dead gateway in its way.
  for (const auto& others : {std::vector{first.address(), dead.address(), second.address()},
                             std::vector{first.address(), second.address(), dead.address()}}) {
    first.others = others;
    start({first.address()});
    run_until([&] { return client->online(); });
    first.last_peer().socket.close();
    const auto has_resumed = [&] {
      return client->online() && client->gateway() != first.address();
    };
    // There is no update, and its time stands still.
    for (const Time deadline = Clock::now() + 10s; !has_resumed(); loop.run_for(1ms)) {
      ASSERT_LT(Clock::now(), deadline);
    }
  }
}

/// Like a private address from outside, it never completes a connection: its queue is full.
class SilentAddress {
 public:
  explicit SilentAddress(boost::asio::io_context& loop) : acceptor_(loop), queued_(loop) {
    acceptor_.open(boost::asio::ip::tcp::v4());
    acceptor_.bind({boost::asio::ip::address_v4::loopback(), 0});
    acceptor_.listen(0);
    queued_.connect(acceptor_.local_endpoint());
  }

  Gateway address() const { return {"127.0.0.1", acceptor_.local_endpoint().port()}; }

 private:
  boost::asio::ip::tcp::acceptor acceptor_;
  boost::asio::ip::tcp::socket queued_;
};

TEST_F(ClientTest, ResumesThroughItsProxyWithoutWaitingForPrivateAddresses) {
  const SilentAddress one(loop);
  const SilentAddress other(loop);
  first.others = {one.address(), other.address()};
  start({first.address()});
  run_until([&] { return client->online(); });
  first.last_peer().socket.close();
  run_until([&] { return first.logins.size() == 2 && client->online(); });

  int failures = 0;
  first.intercept = [&](MockGateway::Peer& peer, Request) {
    if (failures == 3) return false;
    ++failures;
    peer.socket.close();
    return true;
  };
  const Time lost_at = now;
  client->reconnect();
  run_until([&] { return client->online(); }, 10ms);
  EXPECT_EQ(failures, 3);
  EXPECT_LT(now - lost_at, 5s);
}

TEST_F(ClientTest, DialsTheNextAddressBesideOneThatIsSilentForASecond) {
  const SilentAddress silent(loop);
  start({silent.address(), second.address()});
  client->update(now += 1s);
  run_until([&] { return client->online(); });
  EXPECT_EQ(client->gateway(), second.address());

  start({silent.address()});
  client->update(now += 5s);
  ASSERT_TRUE(client->ended());
  EXPECT_EQ(end->reason, "unreachable");
}

TEST(GatewayList, ForgetsWhatTheClusterNoLongerNamesButNotWhatWasGiven) {
  const Gateway given{"given", 1};
  const Gateway added{"added", 1};
  GatewayList list({given}, 0);
  list.learn({given, {"gone", 1}});
  list.learn({added});
  std::vector<Gateway> taken;
  while (const auto next = list.take_next({})) taken.push_back(*next);
  EXPECT_THAT(taken, testing::UnorderedElementsAre(given, added));
}

TEST(GatewayList, SpreadsTheClientsOfALostNodeOverTheOthers) {
  const std::vector<Gateway> nodes{{"lost", 1}, {"a", 1}, {"b", 1}};
  std::map<std::string, int> picks;
  for (int client = 0; client < 200; ++client) {
    GatewayList list(nodes, std::hash<std::string>()(std::to_string(client)));
    list.on_welcome(nodes[0]);
    list.learn(nodes);
    list.on_loss(nodes[0], {});
    EXPECT_EQ(list.take_working({}), std::nullopt);
    ++picks[list.take_next({}).value().host];
  }
  EXPECT_THAT(picks, ElementsAre(Pair("a", testing::Gt(70)), Pair("b", testing::Gt(70))));
}

TEST_F(ClientTest, FollowsANewEpochWithoutResendingAndIgnoresTheOld) {
  enter_room();
  first.intercept = ignore_inputs;
  client->chat("one");
  MockGateway::Peer& peer = first.last_peer();
  peer.send_view(2, 0);
  peer.epoch = 1;
  peer.send_casts(1);
  peer.epoch = 2;
  peer.send_casts(1);
  run_until([&] { return !frame_epochs.empty(); });
  client->ping();
  run_until([&] { return first.pings == 1; });

  EXPECT_THAT(frame_epochs, ElementsAre(2));
  EXPECT_THAT(first.inputs, ElementsAre(1));
}

TEST_F(ClientTest, PingsASilentGatewayAndThenResumesElsewhere) {
  enter_room();
  first.intercept = [](auto&, auto) { return true; };
  client->update(now += 1s);
  run_until([&] { return first.pings == 1; });
  client->update(now += 2900ms);
  EXPECT_TRUE(client->online());

  client->update(now += 100ms);
  run_until([&] { return client->online(); });
  EXPECT_EQ(client->gateway(), second.address());
}

TEST_F(ClientTest, DoesNotTakeItsOwnPauseForSilence) {
  enter_room();
  client->update(now += 60s);
  EXPECT_TRUE(client->online());
}

TEST_F(ClientTest, HoldsInputsBackWithinTheGatewaysLimits) {
  enter_room();
  first.intercept = ignore_inputs;
  const auto arrived = [&] {
    const int pings = first.pings;
    client->ping();
    run_until([&] { return first.pings > pings; });
    return first.inputs.size();
  };
  while (client->chat("hi") != 0) continue;
  EXPECT_EQ(client->unacknowledged(), Outbox::capacity);
  EXPECT_EQ(arrived(), Outbox::burst);

  client->update(now += 500ms);
  EXPECT_EQ(arrived(), Outbox::burst + Outbox::per_second / 2);
  client->update(now += 2s);
  EXPECT_EQ(arrived(), Outbox::max_in_flight);
}

TEST_F(ClientTest, LeavingVoidsInputsAndAPortalKeepsItBusy) {
  enter_room();
  first.intercept = ignore_inputs;
  client->chat("one");
  first.last_peer().send([](Reply reply) { reply.initLeft().setReason("portal"); });
  run_until([&] { return client->room() == 0; });

  EXPECT_EQ(client->unacknowledged(), 0);
  EXPECT_TRUE(client->busy());
  EXPECT_EQ(client->chat("two"), 0);
}

TEST_F(ClientTest, ResumesAfterAResumableGoodbyeAndEndsAfterAnother) {
  enter_room();
  first.last_peer().send([](Reply reply) {
    reply.initGoodbye().setReason("draining");
    reply.getGoodbye().setResumable(true);
  });
  run_until([&] { return acks == 2; });
  second.last_peer().send([](Reply reply) { reply.initGoodbye().setReason("kicked"); });
  run_until([&] { return client->ended(); });

  EXPECT_THAT(disconnects, ElementsAre("draining"));
  EXPECT_EQ(end->reason, "kicked");
}

TEST_F(ClientTest, GivesUpResumingWhenItsPatienceEnds) {
  enter_room();
  first.intercept = second.intercept = [](auto&, auto) { return true; };
  client->reconnect();
  run_until([&] { return client->ended(); }, 1s);
  EXPECT_EQ(end->reason, "connectionLost");
}

TEST_F(ClientTest, TriesEachGatewayOnceForAFirstLogin) {
  first.intercept = second.intercept = [](MockGateway::Peer& peer, Request) {
    peer.socket.close();
    return true;
  };
  start({first.address(), second.address()});
  run_until([&] { return client->ended(); }, 10ms);

  EXPECT_EQ(end->reason, "unreachable");
  EXPECT_THAT(end->detail, testing::HasSubstr(to_string(second.address())));
}

TEST_F(ClientTest, EndsOnAMessageThatItCannotRead) {
  enter_room();
  first.last_peer().send_bytes(Bytes{3, 0, 0, 0, 0xff, 0xff, 0xff});
  run_until([&] { return client->ended(); });
  EXPECT_EQ(end->reason, "unreadable");
}

TEST_F(ClientTest, GivesEachMessageOneResult) {
  enter_room();
  send_unanswered(4);
  MockGateway::Peer& peer = first.last_peer();
  for (int repeat = 0; repeat < 2; ++repeat) {
    peer.send_answer(1, 0, Bytes{'7'});
    peer.send_answer(2, 0, {}, "notYourTurn");
    peer.send_refusal(3, "badMessage");
    peer.send_ack(4);
  }
  exchange_messages();

  EXPECT_THAT(answers, ElementsAre(Pair(1, "7"), Pair(2, "notYourTurn"), Pair(3, "badMessage"),
                                   Pair(4, "")));
}

TEST_F(ClientTest, LosesTheAnswersThatTheAcknowledgementAfterAResumeCovers) {
  enter_room();
  send_unanswered(3);
  second.ack_on_resume = 2;
  client->reconnect();
  wait_for_acks();

  EXPECT_THAT(second.inputs, ElementsAre(3));
  EXPECT_THAT(answers, ElementsAre(Pair(1, "answerLost"), Pair(2, "answerLost"), Pair(3, "")));
}

TEST_F(ClientTest, RefusesTheMessagesThatARewindOrTheEndOfAStayVoids) {
  enter_room();
  send_unanswered(1);
  first.last_peer().rewound_epoch = 2;
  first.last_peer().send_view(2, 0);
  exchange_messages();
  send_unanswered(1);
  client->leave();
  run_until([&] { return client->room() == 0; });

  EXPECT_THAT(answers, ElementsAre(Pair(1, "rewound"), Pair(2, "notInRoom")));
}

TEST_F(ClientTest, GivesEachCallOneResultAndNeverSendsItAgain) {
  enter_room();
  int calls = 0;
  first.intercept = second.intercept = [&](MockGateway::Peer& peer, Request request) {
    if (!request.isCall()) return false;
    if (++calls == 1) peer.send_answer(0, request.getRequest(), Bytes{'7'});
    return true;
  };
  const std::uint32_t answered = client->call("guild/17", "donate");
  const std::uint32_t unanswered = client->call("guild/17", "donate");
  run_until([&] { return calls == 2 && !answers.empty(); });
  client->reconnect();
  run_until([&] { return acks == 2; }, 10ms);

  EXPECT_THAT(answers, ElementsAre(Pair(answered, "7"), Pair(unanswered, "answerLost")));
  EXPECT_EQ(calls, 2);
}

TEST(Gateways, AreReadFromAList) {
  EXPECT_THAT(parse_gateways("a:1, ws://[::1]:7701/"),
              ElementsAre(Gateway{"a", 1}, Gateway{"::1", 7701, Scheme::websocket}));
  for (const char* secure : {"tls://a:1", "wss://[::1]:2"}) {
    EXPECT_EQ(to_string(parse_gateways(secure).at(0)), secure);
  }
  EXPECT_THROW(parse_gateways("tls://a:1", "no such file"), std::invalid_argument);
  for (const char* wrong : {"", "a", "a:", ":1", "a:0", "a:70000", "a:1x", "http://a:1", "a:1,"}) {
    EXPECT_THROW(parse_gateways(wrong), std::invalid_argument) << wrong;
  }
}

}  // namespace
}  // namespace troupe::bots

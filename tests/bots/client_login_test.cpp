// How the client logs in, notices a lost gateway, and finds another.
#include "bots/client_fixture.hpp"

namespace troupe::bots {
namespace {

using testing::ElementsAre;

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

TEST_F(ClientTest, RetriesAFirstLoginThatIsClosedWithoutAnAnswer) {
  int logins = 0;
  first.intercept = [&](MockGateway::Peer& peer, Request) {
    if (++logins > 3) return false;
    peer.socket.close();
    return true;
  };
  start({first.address()});
  run_until([&] { return client->online() || client->ended(); }, 5ms);
  EXPECT_TRUE(client->online());
}

TEST_F(ClientTest, RetriesAFirstLoginThatTimesOut) {
  int logins = 0;
  first.intercept = [&](MockGateway::Peer&, Request) { return ++logins == 1; };
  start({first.address()});
  run_until([&] { return logins == 1; });
  client->update(now += 5s);
  run_until([&] { return client->online() || client->ended(); }, 5ms);
  EXPECT_TRUE(client->online());
}

TEST_F(ClientTest, GivesUpAFirstLoginThatNoGatewayAnswersAfterThreeSeconds) {
  first.intercept = second.intercept = [](MockGateway::Peer& peer, Request) {
    peer.socket.close();
    return true;
  };
  const Time started_at = now;
  start({first.address(), second.address()});
  run_until([&] { return client->ended(); }, 5ms);

  EXPECT_EQ(end->reason, "unreachable");
  EXPECT_THAT(end->detail, testing::HasSubstr("127.0.0.1"));
  EXPECT_GE(now - started_at, 3s);
  EXPECT_LT(now - started_at, 4s);
}

TEST_F(ClientTest, GivesUpAFirstLoginAfterTwoDialsHaveTimedOut) {
  const SilentAddress silent(loop);
  start({silent.address()});
  client->update(now += 5s);
  client->update(now += 250ms);
  EXPECT_FALSE(client->ended());

  client->update(now += 5s);
  ASSERT_TRUE(client->ended());
  EXPECT_EQ(end->reason, "unreachable");
}

TEST_F(ClientTest, DialsTheNextAddressBesideOneThatIsSilentForASecond) {
  const SilentAddress silent(loop);
  start({silent.address(), second.address()});
  client->update(now += 1s);
  run_until([&] { return client->online(); });
  EXPECT_EQ(client->gateway(), second.address());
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

TEST_F(ClientTest, EndsOnAMessageThatItCannotRead) {
  enter_room();
  first.last_peer().send_bytes(Bytes{3, 0, 0, 0, 0xff, 0xff, 0xff});
  run_until([&] { return client->ended(); });
  EXPECT_EQ(end->reason, "unreadable");
}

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

}  // namespace
}  // namespace troupe::bots

#include "bots/swarm.hpp"

#include <gmock/gmock.h>

#include <thread>
#include <utility>

#include "bots/swarm_fixture.hpp"

namespace troupe::bots {
namespace {

using testing::ElementsAre;
using testing::Pair;

TEST_F(SwarmTest, ACorrectServerGetsACleanReportAndEveryBotLeaves) {
  options.sessions = 3;
  const Report report = run().report;

  EXPECT_FALSE(report.failed());
  EXPECT_EQ(report.outcomes.sessions, 3);
  EXPECT_EQ(report.outcomes.lost_inputs, 0);
  EXPECT_GT(report.traffic.casts, 0);
  EXPECT_GT(report.traffic.latency.count(), 0);
  EXPECT_THAT(gateway.logins, testing::UnorderedElementsAre("bot-0", "bot-1", "bot-2"));
  EXPECT_EQ(gateway.leaves, 3);
}

TEST_F(SwarmTest, AnInputThatIsAcknowledgedWithoutEffectIsLost) {
  at_input(4, [](Peer& peer) { peer.send_ack(4); });
  EXPECT_EQ(run().report.outcomes.lost_inputs, 1);
}

TEST_F(SwarmTest, AnInputThatIsNeverAcknowledgedIsLost) {
  at_input(10, [](Peer&) {});
  const Report report = run().report;
  EXPECT_EQ(report.outcomes.lost_inputs, 1);
  EXPECT_GE(report.traffic.latency.max_ms(), 2000);
  EXPECT_TRUE(report.failed());
}

TEST_F(SwarmTest, InputsThatACrashUndoesAreSentAgainAndNotLost) {
  at_input(10, [](Peer& peer) {
    if (peer.epoch == 1) return peer.send_view(2, 7);
    peer.send_casts(1);
    peer.send_ack(10);
  });
  const Outcomes outcomes = run().report.outcomes;
  EXPECT_EQ(outcomes.recovered_inputs, 2);
  EXPECT_EQ(outcomes.lost_inputs, 0);
  EXPECT_EQ(outcomes.repeated_inputs, 0);
}

TEST_F(SwarmTest, ARepeatedInputWhoseSecondRefusalTheGatewayKeepsBackIsNotLost) {
  misbehave = [](Peer& peer, Request request) {
    const std::uint32_t number = request.isInput() ? request.getInput().getNumber() : 0;
    if (number == 9) {
      if (peer.epoch == 1) peer.send_refusal(9, "onCooldown");
      peer.send_ack(9);
    } else if (number == 10 && peer.epoch == 1) {
      peer.send_view(2, 8);
    } else {
      return false;
    }
    return true;
  };
  const Outcomes outcomes = run().report.outcomes;
  EXPECT_EQ(outcomes.recovered_inputs, 1);
  EXPECT_EQ(outcomes.lost_inputs, 0);
}

TEST_F(SwarmTest, InputsThatARestoredRoomSkipsAreLost) {
  misbehave = [](Peer& peer, Request request) {
    if (!request.isInput()) return false;
    const bool is_last = request.getInput().getNumber() == 10;
    if (peer.epoch == 2) return !is_last;
    if (is_last) peer.send_view(2, 7);
    return is_last;
  };
  EXPECT_EQ(run().report.outcomes.lost_inputs, 2);
}

TEST_F(SwarmTest, InputsAreLostToARoomThatFellBackToACheckpoint) {
  at_input(10, [](Peer& peer) {
    peer.rewound_epoch = 2;
    peer.send_view(2, 7);
  });
  const Report report = run().report;
  EXPECT_EQ(report.outcomes.lost_inputs, 3);
  EXPECT_FALSE(report.failed());
}

TEST_F(SwarmTest, AnInputInTheTickOfAReloadIsNotLost) {
  at_input(4, [](Peer& peer) {
    peer.send_scene();
    peer.send_snapshot();
    peer.send_ack(4);
  });
  EXPECT_EQ(run().report.outcomes.lost_inputs, 0);
}

TEST_F(SwarmTest, AnInputThatTakesEffectTwiceIsRepeated) {
  at_input(4, [](Peer& peer) {
    peer.send_casts(2);
    peer.send_ack(4);
  });
  const Report report = run().report;
  EXPECT_EQ(report.outcomes.repeated_inputs, 1);
  EXPECT_TRUE(report.failed());
}

TEST_F(SwarmTest, ARefusalByTheRulesIsCountedAndIsNoError) {
  at_input(4, [](Peer& peer) {
    peer.send([](Reply reply) {
      reply.initRefusal().setReason("onCooldown");
      reply.getRefusal().setInput(4);
    });
    peer.send_ack(4);
  });
  const Report report = run().report;
  EXPECT_THAT(report.outcomes.refusals, ElementsAre(Pair("onCooldown", 1)));
  EXPECT_EQ(report.outcomes.lost_inputs, 0);
  EXPECT_FALSE(report.failed());
}

TEST_F(SwarmTest, ABotResumesAndTheStallShowsInItsLatency) {
  bool has_closed = false;
  misbehave = [&](Peer& peer, Request request) {
    if (!request.isInput() || std::exchange(has_closed, true)) return false;
    std::this_thread::sleep_for(300ms);
    peer.socket.close();
    return true;
  };
  const Report report = run([&](Request) { return gateway.logins.size() == 2; }).report;
  EXPECT_EQ(report.outcomes.disconnects, 1);
  EXPECT_EQ(report.outcomes.resumes, 1);
  EXPECT_GE(report.traffic.latency.max_ms(), 300);
  EXPECT_FALSE(report.failed());
}

TEST_F(SwarmTest, ASnapshotThatTheFramesDoNotLeadToIsAMismatch) {
  options.verify = true;
  int resyncs = 0;
  misbehave = [&](Peer& peer, Request request) {
    if (request.isResync()) peer.send_snapshot(++resyncs == 1 ? 100 : 99);
    return request.isResync();
  };
  const Report report =
      run([&](Request request) { return request.isResync() && resyncs == 1; }).report;
  EXPECT_EQ(report.outcomes.comparisons, 2);
  EXPECT_EQ(report.outcomes.mismatches, 1);
  EXPECT_TRUE(report.failed());
}

TEST_F(SwarmTest, AnnouncedRewardsAreSummedByAccount) {
  misbehave = [](Peer& peer, Request request) {
    if (!request.isInput()) return false;
    peer.send([](Reply reply) {
      auto item = reply.initReward().initItems(1)[0];
      item.setName("gold");
      item.setAmount(5);
    });
    return false;
  };
  EXPECT_THAT(run().rewards, ElementsAre(Pair("bot-0", ElementsAre(Pair("gold", 50)))));
}

TEST_F(SwarmTest, AnUnknownRoomIsOneErrorAfterOneLogin) {
  options.sessions = 100;
  misbehave = [](Peer& peer, Request request) {
    if (!request.isJoinByName()) return false;
    peer.send([](Reply reply) { reply.initRefusal().setReason("noSuchRoom"); },
              request.getRequest());
    return true;
  };
  EXPECT_THAT([&] { run(); }, testing::ThrowsMessage<std::runtime_error>(
                                  testing::HasSubstr("'town' (noSuchRoom)")));
  EXPECT_EQ(gateway.logins.size(), 1);
}

TEST_F(SwarmTest, AsManyJoinAtOnceAsAsked) {
  options.sessions = 301;
  options.concurrent_joins = 300;
  // After the first player, nobody gets in until all the others are waiting.
  std::vector<std::pair<Peer*, std::uint32_t>> waiting;
  misbehave = [&](Peer& peer, Request request) {
    if (!request.isJoinByName() || gateway.logins.size() == 1) return false;
    waiting.emplace_back(&peer, request.getRequest());
    if (waiting.size() < 300) return true;
    for (const auto& [joiner, number] : waiting) joiner->send_view(1, 0, number);
    return true;
  };
  options.length = 1ms;
  const Report report = run([](Request) { return false; }).report;
  EXPECT_EQ(report.outcomes.sessions, 301);
  EXPECT_DOUBLE_EQ(report.logins_per_second(), 301 / report.all_in_seconds.value());
}

TEST_F(SwarmTest, AStormWaitsForThoseWhoAreToldBusy) {
  options.sessions = 3;
  options.length = 1ms;
  int joins = 0;
  misbehave = [&](Peer& peer, Request request) {
    if (!request.isJoinByName() || ++joins % 4 != 3) return false;
    peer.send([](Reply reply) { reply.initRefusal().setReason("busy"); }, request.getRequest());
    return true;
  };
  const Report hasty = run([](Request) { return false; }).report;
  EXPECT_EQ(hasty.outcomes.turned_away, 1);
  EXPECT_FALSE(hasty.all_in_seconds);

  joins = 0;
  options.concurrent_joins = 3;
  const Report patient = run([](Request) { return false; }).report;
  EXPECT_EQ(patient.outcomes.sessions, 3);
  EXPECT_GE(patient.all_in_seconds, 0.25);
}

TEST_F(SwarmTest, AStarvedGeneratorBlamesItself) {
  int checks = 0;
  options.interrupted = [&] {
    if (seen_enough && ++checks == 1) std::this_thread::sleep_for(500ms);
    return checks > 2;
  };
  const Report report = run().report;
  EXPECT_GE(report.traffic.lag.max_ms(), 400);
  EXPECT_TRUE(report.generator_overloaded());
  EXPECT_EQ(text_summary(report).back().first, "warning");
}

}  // namespace
}  // namespace troupe::bots

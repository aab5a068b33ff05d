// How the client gives each message and each call exactly one result.
#include "bots/client_fixture.hpp"

namespace troupe::bots {
namespace {

using testing::ElementsAre;
using testing::Pair;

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
  synchronize();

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

TEST_F(ClientTest, RefusesTheMessagesThatARewindOrTheEndOfAVisitVoids) {
  enter_room();
  send_unanswered(1);
  first.last_peer().rewound_epoch = 2;
  first.last_peer().send_view(2, 0);
  synchronize();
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

}  // namespace
}  // namespace troupe::bots

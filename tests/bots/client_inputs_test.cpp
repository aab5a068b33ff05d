// How the client numbers, paces and resends its inputs.
#include <nlohmann/json.hpp>

#include "bots/client_fixture.hpp"
#include "bots/outbox.hpp"

namespace troupe::bots {
namespace {

using testing::ElementsAre;
using testing::Pair;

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

TEST_F(ClientTest, NamesTheInputsWhoseRefusalsMayBeLost) {
  enter_room();
  play(1);
  wait_for_acks();
  first.intercept = ignore_inputs;
  play(2);
  client->chat("four");
  play(1);
  first.last_peer().send_refusal(2, "onCooldown");
  synchronize();

  second.ack_on_resume = 4;
  first.last_peer().socket.close();
  wait_for_acks();
  EXPECT_THAT(unknown_inputs, ElementsAre(3, 4));
  EXPECT_THAT(second.inputs, ElementsAre(5));
}

TEST_F(ClientTest, DoesNotSendARefusedChatLineAgain) {
  enter_room();
  first.intercept = ignore_inputs;
  client->chat("too fast");
  play(1);
  first.last_peer().send_refusal(1, "tooManyChats");
  synchronize();

  first.last_peer().socket.close();
  wait_for_acks();
  EXPECT_THAT(second.inputs, ElementsAre(2));
}

TEST_F(ClientTest, SendsNothingOldToARoomThatFellBackToACheckpoint) {
  enter_room();
  play(2);
  wait_for_acks();
  first.intercept = ignore_inputs;
  play(1);
  synchronize();
  first.last_peer().rewound_epoch = 2;
  first.last_peer().send_view(2, 1);
  synchronize();
  EXPECT_THAT(refusals, ElementsAre(Pair(3, "rewound")));
  EXPECT_EQ(client->unacknowledged(), 0);

  // What it has sent since is kept through the next crash.
  play(1);
  first.last_peer().send_ack(4);
  first.last_peer().send_view(3, 1);
  synchronize();
  EXPECT_THAT(first.inputs, ElementsAre(1, 2, 3, 4, 4));
}

TEST_F(ClientTest, ANewVisitToTheSameRoomGetsNoInputOfTheOld) {
  enter_room();
  play(2);
  wait_for_acks();
  first.last_peer().stay = 2;
  first.last_peer().send_view(1, 0);
  synchronize();
  EXPECT_THAT(first.inputs, ElementsAre(1, 2));
}

TEST_F(ClientTest, KeepsABoundedHistoryAndResendsItWithinTheGatewaysLimits) {
  enter_room();
  play(Outbox::max_history + 10);
  wait_for_acks();
  first.intercept = ignore_inputs;
  client->update(now += 2s);
  first.inputs.clear();
  first.last_peer().send_view(2, 0);
  synchronize();

  EXPECT_EQ(client->unacknowledged(), Outbox::max_history);
  EXPECT_EQ(first.inputs.size(), Outbox::burst);
  EXPECT_EQ(first.inputs.front(), 11);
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

TEST_F(ClientTest, CountsALargeInputAsSeveralMessagesAsAGatewayDoes) {
  enter_room();
  first.intercept = ignore_inputs;
  // Each of these counts as 11 messages, so the tenth uses up the burst of 100.
  for (int i = 0; i < 50; ++i) client->send("note", value::from_json(std::string(1300, 'x')));
  synchronize();
  EXPECT_EQ(first.inputs.size(), 10);
}

}  // namespace
}  // namespace troupe::bots

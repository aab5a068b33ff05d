#include "failures/support/draft.hpp"
#include "failures/support/post_office.hpp"
#include "store/mail.hpp"

namespace troupe::harness {
namespace {

using Services = OnEachStore;
TROUPE_ON_EACH_STORE(Services);

TEST_P(Services, AnswerInOrderSleepAndKeepTheirStateThroughARestartOfTheCluster) {
  Testbed bed(post_office(GetParam()));
  Player ann(bed.node(0).gateway(), "ann");
  Player bob(bed.node(1).gateway(), "bob");
  // Both nodes open it at once.
  const std::uint32_t rival = bob.start_call("tally/1", "add", 0);
  std::vector<std::uint32_t> calls(20);
  for (std::uint32_t& call : calls) call = ann.start_call("tally/1", "add", 1);
  for (int sum = 0; const std::uint32_t call : calls)
    EXPECT_EQ(ann.result_of_call(call).value, ++sum);
  EXPECT_EQ(bob.result_of_call(rival).refusal, "");
  EXPECT_EQ(bob.try_call("tally/1", "add", -1).refusal, "negative");
  EXPECT_EQ(bob.call("tally/2", "add", 5), 5);

  wait_until_asleep(bed);
  EXPECT_EQ(bed.replay(room_of_service(bed, "tally/1")).exit_code, 0);
  EXPECT_EQ(ann.call("tally/1", "add", 1), 21);
  for (Node& node : bed.nodes()) node.process().kill();
  bed.node(0).start();
  Player cat(bed.node(0).gateway(), "cat");
  EXPECT_EQ(cat.call("tally/1", "add", 1), 22);
  EXPECT_EQ(cat.call("tally/2", "add", 1), 6);
  EXPECT_EQ(bed.count("past_rooms"), 0);
}

TEST(MadeUpCalls, AreRefusedOrLeaveNothingAndNoPlayerJoinsAService) {
  Testbed bed({.nodes = 1,
               .store = Store::postgresql,
               .options = {"--empty-room-seconds", "3"},
               .content = mail_content});
  Player ann(bed.node(0).gateway(), "ann");
  bed.admin_json({"mute", "ann"});
  EXPECT_EQ(ann.call("echo/a", "who"),
            nlohmann::json({{"name", "ann"}, {"muted", true}, {"key", "a"}}));
  EXPECT_EQ(ann.try_call("echo/a", "what").refusal, "unknownMessage");
  EXPECT_EQ(ann.try_call("echo/a", "").refusal, "badMessage");
  for (const std::string& address :
       Words{"post", "1", "", "echo/", "echo/" + std::string(65, 'k')}) {
    EXPECT_EQ(ann.try_call(address, "who").refusal, "noSuchService") << address;
  }
  EXPECT_THROW(ann.join("echo"), std::exception);
  EXPECT_THROW(ann.join(room_of_service(bed, "echo/a")), std::exception);

  std::map<std::string, int> outcomes;
  for (int round = 0; round < 3; ++round) {
    std::vector<std::uint32_t> calls(40);
    for (int i = 0; std::uint32_t& call : calls)
      call = ann.start_call(fmt::format("tally/{}-{}", round, ++i), "state");
    for (const std::uint32_t call : calls) ++outcomes[ann.result_of_call(call).refusal];
  }
  EXPECT_GT(outcomes["tooManyCalls"], 0);
  EXPECT_GT(outcomes["tooManyServices"], 0);
  EXPECT_LE(bed.count("services"), store::max_services_woken);

  wait_until_asleep(bed);
  for (const char* table :
       {"services", "past_rooms", "checkpoints", "journal", "inbox", "commands"}) {
    EXPECT_EQ(bed.count(table), 0) << table;
  }
}

TEST(SleepingServices, WakeForTheirTimersWithTheirTimeGoneOnAndOnTheCurrentContent) {
  const Draft draft(mail_content);
  TestbedOptions options = post_office(Store::postgresql, 1);
  options.content = draft.path();
  Testbed bed(options);
  Player ann(bed.node(0).gateway(), "ann");
  const auto start = Clock::now();
  ann.call("tally/timer", "alarm", 4000);
  ann.call("tally/idle", "add", 1);
  wait_until_asleep(bed);
  EXPECT_THAT(ann.messages("alarm"), IsEmpty());
  EXPECT_GE(ann.next_message("alarm"), 4000);
  EXPECT_GE(Clock::now() - start, 3900ms);

  draft.replace("scripts/tally.lua", "first", "second");
  bed.admin_json({"reload", draft.path()});
  EXPECT_EQ(ann.call("tally/idle", "version"), "second");
  EXPECT_GE(ann.call("tally/idle", "time"), 3500);

  draft.replace("rooms.csv", "tally,service", "renamed,service");
  bed.admin_json({"reload", draft.path()});
  EXPECT_EQ(ann.try_call("tally/idle", "add", 1).refusal, "noSuchService");
  wait_until_asleep(bed);
  bed.admin_json({"reload", mail_content});
  EXPECT_EQ(ann.call("tally/idle", "add", 1), 2);
}

TEST(ServicesInACrash, RunEachCallOnceAndLoseNoMail) {
  Testbed bed(post_office(Store::postgresql, 3));
  Clerk ann(bed, bed.node(0), bed.node(0), "ann");
  ann.send("stream", {{"to", "tally"}, {"total", 1000}, {"each", 10}});
  int sum = ann.call("tally", "add", 1);
  const std::uint64_t room = room_of_service(bed, "tally");
  for (Node* owner : {&bed.node(1), &bed.node(2)}) {
    bed.move(room, *owner);
    bed.relay_of(*owner).stall_before_commit("INSERT INTO commands");
    const std::uint32_t call = ann.start_call("tally", "add", 1);
    wait_for("the answer's write", [&] { return !bed.relay_of(*owner).is_waiting_for_commit(); });
    owner->process().kill();
    EXPECT_EQ(ann.result_of_call(call).value, ++sum);
  }
  wait_for("the mail", [&] {
    pass_time(50ms);
    return ann.call("tally", "state").at("got") >= 1000;
  });
  const nlohmann::json state = ann.call("tally", "state");
  EXPECT_EQ(state.at("got"), 1000);
  EXPECT_EQ(state.at("out_of_turn"), 0);
  EXPECT_EQ(state.at("sum"), sum);
}

TEST(CallsInAnOutage, AreRefusedOrSaidToBeUnknown) {
  TestbedOptions options = post_office(Store::postgresql, 0);
  Testbed bed(options);
  Node& gateway = bed.add_node({"--role", "gateway"});
  Player ann(gateway.gateway(), "ann");
  EXPECT_EQ(ann.try_call("tally", "add", 1).refusal, "noRoomHost");
  Node& host = bed.add_node();
  bed.wait_until_linked();
  EXPECT_EQ(ann.call("tally", "add", 1), 1);

  bed.relay_of(gateway).break_after_commit("INSERT INTO inbox");
  EXPECT_EQ(ann.call("tally", "add", 1), 2);
  EXPECT_FALSE(bed.relay_of(gateway).is_waiting_for_commit());

  wait_for("calls to work", [&] { return ann.try_call("tally", "add", 0).refusal.empty(); });
  host.process().kill();
  const std::uint32_t stranded = ann.start_call("tally", "add", 1);
  wait_for("the call to be stored", [&] { return bed.count("inbox") == 1; });
  bed.relay_of(gateway).cut();
  EXPECT_EQ(ann.try_call("tally", "add", 100).refusal, "storeUnavailable");
  EXPECT_EQ(ann.result_of_call(stranded).refusal, "outcomeUnknown");
}

TEST_P(Services, ThatThrowGoBackToWhatIsStoredWithoutTheItemToBlame) {
  const Rig rig;
  TestbedOptions options = post_office(GetParam(), 1);
  options.program = rig.program();
  Testbed bed(options);
  Clerk ann(bed, bed.node(0), bed.node(0), "ann");
  EXPECT_EQ(ann.call("tally", "add", 1), 1);
  const std::uint32_t before = ann.start_call("tally", "add", 1);
  const std::uint32_t culprit = ann.start_call("tally", "explode");
  const std::uint32_t after = ann.start_call("tally", "add", 1);
  EXPECT_EQ(ann.result_of_call(before).value, 2);
  EXPECT_EQ(ann.result_of_call(culprit).refusal, "serviceFailed");
  EXPECT_EQ(ann.result_of_call(after).value, 3);

  ann.send("mail", {{"to", "tally"}, {"name", "explode"}});
  ann.wait_until("returned", 1);
  EXPECT_EQ(ann.call("tally", "add", 1), 4);
  EXPECT_EQ(bed.replay(room_of_service(bed, "tally")).exit_code, 0);
}

TEST_P(Services, ThatThrowAtTheResultOfATransferStillGoToSleep) {
  const Rig rig;
  TestbedOptions options = post_office(GetParam(), 1);
  options.program = rig.program();
  Testbed bed(options);
  Player ann(bed.node(0).gateway(), "ann");
  EXPECT_EQ(ann.call("tally", "add", 1), 1);
  ann.call("tally", "gift", "explode");
  wait_for("the service to fail", [&] { return metric(bed.node(0), "room_failures_total") == 1; });
  wait_until_asleep(bed);
  EXPECT_EQ(bed.count("inbox WHERE room <> 0"), 0);
  EXPECT_EQ(ann.call("tally", "add", 1), 2);
}

TEST(DeadlyCall, IsDroppedAndItsServiceKeepsItsState) {
  const Rig rig;
  TestbedOptions options = post_office(Store::sqlite, 1);
  options.program = rig.program();
  Testbed bed(options);
  {
    Player ann(bed.node(0).gateway(), "ann");
    ann.call("tally", "add", 7);
    // Five nodes have died already.
    wait_until_asleep(bed);
    bed.query("UPDATE services SET crashes = 5");
    ann.start_call("tally", "kill");
    bed.node(0).process().wait();
  }
  bed.node(0).start();
  Player bob(bed.node(0).gateway(), "bob");
  wait_for("the service to fail", [&] { return bed.count("services WHERE failures = 1") == 1; });
  EXPECT_EQ(bed.count("log WHERE sentence LIKE 'Service tally failed: %'"), 1);
  wait_for("its rest to end", [&] {
    pass_time(50ms);
    return bob.try_call("tally", "add", 0).value == 7;
  });
}

}  // namespace
}  // namespace troupe::harness

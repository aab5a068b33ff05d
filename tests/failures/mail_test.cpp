#include "failures/support/http_api.hpp"
#include "failures/support/outage.hpp"
#include "failures/support/post_office.hpp"

namespace troupe::harness {
namespace {

using Mail = OnEachStore;
TROUPE_ON_EACH_STORE(Mail);

TEST_P(Mail, ArrivesOnceAndInOrderThroughMovesAndKillsOfEitherSide) {
  Testbed bed(post_office(GetParam(), 3));
  Clerk ann(bed, bed.node(0), bed.node(1), "ann");
  Clerk bob(bed, bed.node(0), bed.node(2), "bob");
  const auto wait_for_more = [&] { bob.wait_until("got", bob.state().value("got", 0) + 100); };
  ann.send("stream", {{"to", bob.room}, {"total", 1'000'000}, {"each", 25}});
  wait_for_more();
  bed.move(bob.room, bed.node(0));
  bed.move(bob.room, bed.node(2));
  bed.node(1).process().kill();
  bed.owner_of(ann.room);
  bed.move(ann.room, bed.node(0));
  wait_for_more();
  bed.node(2).process().kill();
  bed.owner_of(bob.room);
  wait_for_more();

  expect_each_note_once(bed, bob, ann.send("end_stream"));
  EXPECT_EQ(bob.state().at("sender"), std::to_string(ann.room));
  EXPECT_EQ(bed.replay(ann.room).exit_code, 0);
  EXPECT_EQ(bed.replay(bob.room).exit_code, 0);
  EXPECT_LE(bed.count(fmt::format("checkpoints WHERE room = {}", bob.room)), 10);
}

TEST(MailInDoubt, CountsOnceIfTheAnswerToEitherCommitIsLost) {
  Testbed bed(post_office(Store::postgresql));
  Clerk ann(bed, bed.node(0), bed.node(0), "ann");
  Clerk bob(bed, bed.node(1), bed.node(1), "bob");
  bed.relay_of(bed.node(0)).break_after_commit("INSERT INTO inbox");
  bed.relay_of(bed.node(1)).break_after_commit("DELETE FROM inbox");
  // This is more than a room is handed at once.
  ann.send("stream", {{"to", bob.room}, {"total", 1500}, {"each", 500}});
  expect_each_note_once(bed, bob, 1500);
  for (const Node& node : bed.nodes()) EXPECT_FALSE(bed.relay_of(node).is_waiting_for_commit());
}

TEST(MailInAnOutage, LeavesOnceAfterTheBacklogWasDropped) {
  TestbedOptions options = post_office(Store::postgresql, 1);
  options.options = {"--store-backlog-kib", "1"};
  Testbed bed(options);
  Clerk ann(bed, bed.node(0), bed.node(0), "ann");
  Clerk bob(bed, bed.node(0), bed.node(0), "bob");
  DatabaseOutage outage(bed);
  for (int number = 1; number <= 20; ++number) {
    ann.send("mail", {{"to", bob.room},
                      {"name", "note"},
                      {"message", number},
                      {"padding", std::string(200, 'x')}});
  }
  EXPECT_EQ(bob.state().at("got"), 0);
  outage.end();
  expect_each_note_once(bed, bob, 20);
  EXPECT_THAT(bed.node(0).process().err(), HasSubstr("dropping the journals"));
}

TEST_P(Mail, ComesBackIfNobodyTakesItAndLeavesFromALastTick) {
  Testbed bed(post_office(GetParam()));
  Clerk ann(bed, bed.node(0), bed.node(0), "ann");
  Clerk bob(bed, bed.node(1), bed.node(1), "bob");
  int returned = 0;
  const auto expect_return = [&](const std::string& address, const std::string& name) {
    ann.send("mail", {{"to", address}, {"name", name}});
    ann.wait_until("returned", ++returned);
    EXPECT_EQ(ann.state().at("last_returned"), name + " to " + address);
  };
  expect_return("99999", "note");
  expect_return("nowhere/1", "note");
  expect_return("post", "note");
  expect_return(std::to_string(bob.room), "unknown");
  expect_return("echo/1", "unknown");

  bob.start_send("last_words", ann.room);
  ann.wait_until("got", 1);
  expect_return(std::to_string(bob.room), "note");
  EXPECT_EQ(metric(bed.node(0), "undelivered_mail_total"), returned);
}

TEST(MailThatWaits, ComesBackWhenItsRoomEnds) {
  Testbed bed(post_office(Store::postgresql, 1));
  Clerk ann(bed, bed.node(0), bed.node(0), "ann");
  const auto opened = ask_as_backend(bed, bed.node(0), "POST", "rooms",
                                     {{"blueprint", "post"}, {"party", {"bob"}}});
  const auto unopened = Json::parse(opened.body).at("room").get<std::uint64_t>();
  ann.send("stream", {{"to", unopened}, {"total", 3}, {"each", 3}});
  wait_for("the mail to wait", [&] { return metric(bed.node(0), "mail_waiting") == 3; });
  bed.admin_json({"close", std::to_string(unopened)});
  ann.wait_until("returned", 3);
  wait_for("the inboxes to empty", [&] { return bed.count("inbox") == 0; });
}

TEST(MessagesToPlayers, ReachThemOnAnyNode) {
  Testbed bed(post_office(Store::postgresql));
  Clerk ann(bed, bed.node(0), bed.node(0), "ann");
  Player bob(bed.node(1).gateway(), "bob");
  ann.send("tell", {{"account", "nobody"}, {"text", "lost"}});
  ann.send("tell", {{"account", "bob"}, {"text", "hello"}});
  ann.send("announce", "to all");
  EXPECT_EQ(ann.next_message("news"), "to all");
  EXPECT_EQ(bob.next_message("news"), "to all");
  EXPECT_THAT(bob.messages("psst"), testing::ElementsAre("hello"));
  EXPECT_THAT(ann.messages("psst"), IsEmpty());
}

}  // namespace
}  // namespace troupe::harness

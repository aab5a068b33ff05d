#include "failures/support/draft.hpp"
#include "failures/support/matches.hpp"

namespace troupe::harness {
namespace {

std::int64_t time_in(Player& player) {
  return player.send("time").get<std::int64_t>();
}

TEST(IdleRooms, KeepTheirTimeThroughAMoveAndACrashAndReplay) {
  Testbed bed({.nodes = 3, .options = {"--checkpoint-seconds", "1"}, .content = matches_content});
  Player ann(bed.node(0).gateway(), "ann");
  const auto room = ann.join("timer").getRoom().getId();
  bed.move(room, bed.node(1));
  const auto began = ann.send("wait", 3000).get<std::int64_t>();
  const auto began_at = Clock::now();
  const double ticks = metric(bed.node(1), "ticks_total");

  // The room stores nothing of this wait but its progress.
  bed.wait_until_stored(room, began / 10 + 180);
  EXPECT_LE(metric(bed.node(1), "ticks_total"), ticks + 1);
  const auto epoch = bed.epoch_of(room);
  bed.node(1).process().kill();
  wait_for_epoch(ann, epoch + 1);
  const std::int64_t after_crash = time_in(ann);
  EXPECT_GE(after_crash, began + 1800);

  pass_time(300ms);
  bed.move(room, bed.other_than(bed.owner_of(room)));
  EXPECT_GE(time_in(ann), after_crash + 300);
  EXPECT_EQ(ann.next_message("rang"), began + 3000);
  EXPECT_GE(Clock::now() - began_at, 2500ms);
  EXPECT_GE(states_reproduced(bed.replay(room)), 2);
}

TEST(IdleRooms, TellTheOperatorWhatTheirScriptsSay) {
  const Draft draft(matches_content);
  Testbed bed({.nodes = 1, .content = draft.path()});
  Player ann(bed.node(0).gateway(), "ann");
  ann.join("timer");
  const auto wait_for_log = [&](const std::string& text) {
    wait_for(text, [&] { return bed.node(0).process().err().find(text) != std::string::npos; });
  };
  EXPECT_EQ(ann.try_send("say", "one\ntwo").refusal, "scriptError");
  wait_for_log(R"("timer": "one\ntwo")");
  EXPECT_EQ(metric(bed.node(0), "room_errors_total"), 1);

  draft.replace("scripts/timer.lua", "return game",
                "function game.reload() error('not now') end\nreturn game");
  const Finished reload = bed.admin({"reload"});
  EXPECT_THAT(reload.out, testing::ContainsRegex("keeps its old content: .*timer.lua.*not now"));
  wait_for_log("it keeps its old content");
}

TEST(TickRates, ReachAClientThroughAGatewayAndHoldOnAverage) {
  Testbed bed({.content = matches_content});
  Player ann(bed.node(0).gateway(), "ann");
  bed.move(ann.join("fast").getRoom().getId(), bed.node(1));
  wait_for("the other node", [&] { return ann.joined().getNode() == "n1"; });
  EXPECT_EQ(ann.joined().getTickHz(), 60);
  EXPECT_EQ(ann.joined().getTickMs(), 17U);

  // The most punctual tick of each half says when tick 0 was due. At 17 ms they would be 20 ms
  // apart.
  const TimeSpan tick = TimeSpan(1s) / 60;
  const TickLog log(ann);
  wait_for_ticks(ann, 60);
  const bots::Time first = log.origin({}, tick);
  const bots::Time half = Clock::now();
  wait_for_ticks(ann, 60);
  EXPECT_LT(std::abs(ms_of(log.origin(half, tick) - first)), 10);
}

}  // namespace
}  // namespace troupe::harness

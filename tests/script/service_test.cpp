#include "room/inbox.hpp"
#include "script/script_stage.hpp"
#include "script/undo_log.hpp"

namespace troupe::script::testing {
namespace {

constexpr const char* guild = R"(
  function game.open(room)
    room.state.gold = 0
    if room.key then room:after(60000, "daily") end
  end
  function game.timer.daily(room) room:after(60000, "daily") end
  function game.timer.stuck(room) room.state.gold = -1 while true do end end
  function game.on.read(room, caller) return { room.state.gold, room.key, caller.name, caller.muted } end
  function game.on.donate(room, caller, gold)
    room.state.gold = room.state.gold + gold
    room:mail("bank", "donated", gold)
    return room.state.gold
  end
  function game.on.later(room) room:after(10, "stuck") end
  function game.on.spin(room) room.state.gold = -1 room:mail("bank", "lost") while true do end end
  function game.mail.poison(room) room.state.gold = print end)";

room::Input call_of(std::int64_t id, const std::string& name, const Json& value = {}) {
  return {{}, room::Call{id, "ann", false, {name, value::from_json(value)}}};
}

/// Gives a service some items, runs ticks until it has handled all of them, and collects the
/// results.
struct Served {
  Served(Stage& stage, std::vector<room::Input> inputs) {
    for (; !inputs.empty(); ++ticks) {
      const room::TickOutcome& outcome = stage.step(inputs);
      for (const auto& reply : stage.consequences_of<room::Reply>()) {
        answers.push_back(Stage::json_of(reply.result));
      }
      for (const auto& mail : outcome.effects.refused_mail) returned_to.push_back(mail.from);
      mails += stage.consequences_of<room::Mail>().size();
      inputs = room::postponed_inputs(inputs, outcome.effects);
    }
  }

  std::vector<Json> answers;
  std::vector<std::string> returned_to;
  std::size_t mails = 0;
  int ticks = 0;
};

TEST(Service, IsBlankUntilACallChangesWhatOpenLeft) {
  Stage stage(content_of(guild, "service"), "game/17");
  EXPECT_EQ(stage.call("read"), json(R"([0, "17", "ann", false])"));
  EXPECT_EQ(stage.call("nothing"), Stage::refused("unknownMessage"));
  EXPECT_TRUE(stage.machine().simulation().is_blank());
  EXPECT_EQ(stage.call("donate", 5), 5);
  EXPECT_FALSE(stage.machine().simulation().is_blank());
}

TEST(Service, WithoutAKeyKeepsWhatOpenSetUp) {
  Stage stage(content_of(guild, "service"), "game");
  stage.call("donate", 0);
  EXPECT_FALSE(stage.machine().simulation().is_blank());
}

TEST(Service, AFaultUndoesOnlyTheCallOrMailThatCausedIt) {
  Stage stage(content_of(guild, "service"), "game/17");
  const Served served(stage, {call_of(1, "donate", 5),
                              call_of(2, "spin"),
                              call_of(3, "spin"),
                              {{}, room::ReceivedMail{"3", {"poison"}}},
                              call_of(4, "donate", 2)});
  EXPECT_THAT(served.answers,
              ElementsAre(5, Stage::refused("scriptError"), Stage::refused("busy"), 7));
  EXPECT_EQ(served.mails, 2);
  EXPECT_THAT(served.returned_to, ElementsAre("3"));
  EXPECT_THAT(stage.log, HasSubstr("room.state.gold"));
}

TEST(Service, ATimerThatFailsIsNotTriedAgain) {
  Stage stage(content_of(guild, "service"), "game/17");
  stage.call("later");
  EXPECT_FALSE(stage.machine().simulation().is_blank());
  EXPECT_TRUE(stage.step().effects.log.at(0).is_fault);
  EXPECT_THAT(stage.log, HasSubstr("undone"));
  EXPECT_EQ(stage.machine().next_due(), 6001);
  EXPECT_EQ(stage.inspect()["state"]["gold"], 0);
}

TEST(Service, AnOperatorCanReplaceItsState) {
  Stage stage(content_of(guild, "service"), "game/17");
  stage.step({{{}, room::ReplaceState{value::from_json(json(R"({"state": {"gold": 40}})"))}}});
  EXPECT_EQ(stage.call("donate", 2), 42);
}

// `think` takes a little over a quarter of a work budget.
constexpr const char* thinker = R"(
  local function think(room, number)
    for _ = 1, 11 do local _ = ("x"):rep(500000) end
    table.insert(room.state, number)
  end
  function game.on.think(room, _, number) think(room, number) return number end
  function game.on.note(room, _, number) table.insert(room.state, number) return #room.state end
  function game.on.plan(room) for i = 1, 3 do room:after(10, "think", i) end end
  game.timer.think, game.mail.think = think, think)";

TEST(Service, SlowItemsWaitForLaterTicksInTheirOrder) {
  Stage stage(content_of(thinker, "service"), "game");
  const Served slow(stage, {call_of(1, "think", 1),
                            {{}, room::ReceivedMail{"3", {"think", value::from_json(2)}}},
                            call_of(2, "think", 3),
                            {{}, room::ReceivedMail{"3", {"think", value::from_json(4)}}},
                            call_of(3, "note", 5)});
  EXPECT_EQ(slow.ticks, 3);
  EXPECT_THAT(slow.answers, ElementsAre(1, 3, 5));
  EXPECT_EQ(stage.inspect()["state"], json("[1, 2, 3, 4, 5]"));
  EXPECT_EQ(Served(stage, std::vector(200, call_of(4, "note", 0))).ticks, 1);
}

TEST(Service, SlowTimersRestAndLetCallsThrough) {
  Stage stage(content_of(thinker, "service"), "game");
  stage.call("plan");
  EXPECT_EQ(stage.call("note", 0), 2);
  EXPECT_GT(stage.machine().next_due(), stage.machine().tick() + 1);
  while (stage.machine().next_due() != never) stage.step();
  EXPECT_EQ(stage.inspect()["state"], json("[1, 0, 2, 3]"));
}

// One of the stage's twins is restored before each tick, so it has no steps to run again.
TEST(Service, AnUndoKeepsAllEarlierTicks) {
  Stage stage(content_of(std::string(guild) + R"(
    function game.on.draw(room, _, ms) room:after(ms, "drawn", math.random(1000)) end
    function game.timer.drawn(room, gold) room.state.gold = room.state.gold * 2 + gold end)",
                         "service"),
              "game/17");
  for (int round = 0; round < 3; ++round) {
    for (int ms = 10; ms < 80; ms += 10) stage.call("draw", ms);
    Served(stage, {call_of(1, "donate", 5), {{}, room::ReceivedMail{"3", {"poison"}}}});
  }
  while (stage.machine().next_due() < 6000) stage.step();
  const Json gold = stage.inspect()["state"]["gold"];
  EXPECT_EQ(stage.call("spin"), Stage::refused("scriptError"));
  EXPECT_EQ(stage.call("donate", 0), gold);
}

// A step that runs again shows that no copy was made after it.
TEST(UndoLog, CopiesTheStateOnlyAfterMuchWork) {
  const content::SharedBundle content = content_of(thinker, "service");
  Host host(room::make_origin(service_kind(), content, content->blueprints.at("game")), nullptr);
  room::Effects effects;
  host.start_tick(1, effects);
  const auto steps_run_again = [&](const std::string& name, int steps) {
    UndoLog log;
    int runs = 0;
    for (int i = 0; i < steps; ++i) {
      log.set_undo_point(host);
      log.run(host, [&](Host& stepped) {
        stepped.handle_inbox(room::Call{1, "ann", false, {name, value::from_json(++runs)}});
      });
    }
    log.set_undo_point(host);
    EXPECT_EQ(value::to_json(log.undo(host)->inspect())["state"].size(),
              value::to_json(host.inspect())["state"].size());
    return runs - steps;
  };
  EXPECT_EQ(steps_run_again("note", 500), 500);
  EXPECT_EQ(steps_run_again("think", 5), 1);
}

}  // namespace
}  // namespace troupe::script::testing

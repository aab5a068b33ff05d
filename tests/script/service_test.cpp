#include "script/script_stage.hpp"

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
  const auto& outcome = stage.step({call_of(1, "donate", 5),
                                    call_of(2, "spin"),
                                    {{}, room::ReceivedMail{"3", {"poison"}}},
                                    call_of(3, "spin"),
                                    call_of(4, "donate", 2)});
  std::vector<Json> answers;
  for (const auto& reply : stage.asked<room::Reply>())
    answers.push_back(Stage::json_of(reply.result));
  EXPECT_THAT(answers, ElementsAre(5, Stage::refused("scriptError"), Stage::refused("busy"), 7));
  EXPECT_EQ(stage.asked<room::Mail>().size(), 2);
  EXPECT_EQ(outcome.unread_mail.at(0).from, "3");
  EXPECT_THAT(stage.log, HasSubstr("room.state.gold"));
}

TEST(Service, ATimerThatFailsIsNotTriedAgain) {
  Stage stage(content_of(guild, "service"), "game/17");
  stage.call("later");
  EXPECT_FALSE(stage.machine().simulation().is_blank());
  stage.step();
  EXPECT_THAT(stage.log, HasSubstr("undone"));
  EXPECT_EQ(stage.machine().next_due(), 6001);
  EXPECT_EQ(stage.inspect()["state"]["gold"], 0);
}

TEST(Service, AnOperatorCanReplaceItsState) {
  Stage stage(content_of(guild, "service"), "game/17");
  stage.step({{{}, room::ReplaceState{value::from_json(json(R"({"state": {"gold": 40}})"))}}});
  EXPECT_EQ(stage.call("donate", 2), 42);
}

}  // namespace
}  // namespace troupe::script::testing

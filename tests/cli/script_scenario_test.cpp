#include <gmock/gmock.h>

#include "cli/in_process.hpp"
#include "content/folder.hpp"

namespace troupe::cli {
namespace {

using testing::HasSubstr;

const content::FileTexts market{
    {"content/rooms.csv",
     "name,kind,script,capacity\nmarket,script,market.lua,2\nguild,service,guild.lua,\n"},
    {"content/scripts/market.lua", R"(local game = { on = {}, timer = {}, mail = {} }
function game.open(room) room.state.log, room.secret.prize = {}, room.params.prize end
local function log(room, line) table.insert(room.state.log, line) end
function game.join(room, player)
  if player.data.banned then return false, "banned" end
  player.data.visits = (player.data.visits or 0) + 1
  player.view.gold = player.balances.gold
end
function game.disconnect(room, player) log(room, player.name .. " away") end
function game.resume(room, player) log(room, player.name .. " back") end
function game.reload(room) room.state.log = {} end
function game.on.give(room, player, gift)
  room:transfer({ [player.name] = { gold = -gift.gold }, [gift.to] = { gold = gift.gold } }, gift.to)
end
function game.transferred(room, ok, to) room:broadcast(ok and "given" or "refused", to) end
function game.on.third(_, _, number) return number / 3 end
function game.on.no() return false, "never" end
function game.on.spin() while true do end end
function game.on.quit(_, player) player:kick("bye") end
function game.on.raid(room) room:open { blueprint = "market", party = { "ann", "bob" } } end
function game.opened(room, _, missing) room.state.missing = missing end
function game.on.close(room) room:after(60000, "close") end
function game.timer.close(room) room:finish { result = "closed", rewards = { gem = room.secret.prize } } end
function game.mail.ping(room, message, from) room:mail(from, "pong", message) end
function game.undelivered(room, _, name) log(room, name) end
return game)"},
    {"content/scripts/guild.lua", R"(local game = { on = {}, mail = {} }
function game.mail.spoil(room) room.state.spoiled = print end
function game.on.donate(room, caller, gold)
  room.state.gold = (room.state.gold or 0) + gold
  room:tell(caller.name, "thanks", room.key)
  return room.state.gold
end
return game)"}};

Printed run_steps(const std::string& steps,
                  const std::string& room = R"({"blueprint": "market", "params": {"prize": 2}})") {
  const content::Folder game(market);
  game.write({{"tests/a.jsonc", R"({"accounts": {"bob": {"balances": {"gold": 1}}}, "room": )" +
                                    room + R"(, "steps": [)" + steps + "]}"}});
  return run_in_process({"simulate", game / "tests/a.jsonc"}, built_in_kinds());
}

TEST(ScriptScenario, PlaysEveryKindOfStep) {
  const Printed printed = run_steps(R"(
    {"expect": {"state": {"log": []}, "secret": {"prize": 2}, "players": []}}, // Before anybody.
    {"join": "cy", "data": {"banned": true}, "expect": {"refusal": "banned"}},
    {"join": "ann", "balances": {"gold": 9}, "expect": {"views": {"ann": {"gold": 9}}}},
    {"join": "bob", "expect": {"players": ["ann", "bob"], "locked": false}},
    {"join": "dee", "expect": {"refusal": "roomFull"}},
    {"player": "ann", "send": "give", "message": {"to": "bob", "gold": 5}, "repeat": 2, "expect": {
      "messages": [{"name": "given", "to": null}, {"name": "refused", "message": "bob"}],
      "balances": {"ann": {"gold": 4}, "bob": {"gold": 6}}}},
    {"hold_transfers": true},
    {"player": "ann", "send": "give", "message": {"to": "bob", "gold": 1},
     "expect": {"messages": [], "transfers": [{"changes": {"ann": {"gold": -1}}}]}},
    {"leave": "ann", "expect": {"players": {"#": 2}}},
    {"hold_transfers": false, "expect": {"leaves": [{"who": "ann", "reason": "asked"}]}},
    {"join": "ann", "expect": {"data": {"ann": {"visits": 2}}, "views": {"ann": {"gold": 3}}}},
    {"disconnect": "bob"},
    {"resume": "bob", "expect": {"state": {"log": ["bob away", "bob back"]}}},
    {"mail": "ping", "message": [1], "from": "guild/7",
     "expect": {"mail": [{"to": "guild/7", "name": "pong", "message": [1]}]}},
    {"undelivered": "pong", "to": "guild/7", "expect": {"state": {"log": {"3": "pong"}}}},
    {"reload": true, "expect": {"state": {"log": {}}}},
    {"player": "ann", "send": "third", "message": 1, "expect": {"answer": 0.3333333}},
    {"player": "ann", "send": "third", "expect": {"error": "market.lua:16"}},
    {"missing": ["ann"]},
    {"player": "ann", "send": "raid", "expect": {"opens": [{"party": ["ann", "bob"]}],
      "players": ["ann"], "state": {"missing": ["ann"]}}},
    {"join": "bob"},
    {"player": "bob", "send": "quit", "expect": {"leaves": [{"reason": "bye"}]}},
    {"player": "ann", "send": "close"},
    {"wait_ms": 59000, "expect": {"result": null}},
    {"wait_ms": 1000, "expect": {"result": "closed", "payments": {"ann": {"gem": 2}}}})");
  EXPECT_EQ(printed.exit_code, 0) << printed.err;
  EXPECT_THAT(printed.out, HasSubstr(R"("event":"payment","who":"ann","items":{"gem":2}})"));
}

TEST(ScriptScenario, CallsAService) {
  const Printed printed = run_steps(R"(
    {"player": "ann", "send": "donate", "message": 3},
    {"player": "bob", "send": "donate", "message": 4, "expect": {"answer": 7, "state": {"gold": 7},
      "tells": [{"to": "bob", "name": "thanks", "message": "17"}]}},
    {"player": "bob", "send": "steal", "expect": {"refusal": "unknownMessage"}})",
                                    R"({"blueprint": "guild", "key": "17"})");
  EXPECT_EQ(printed.exit_code, 0) << printed.err;
}

TEST(ScriptScenario, TellsMailWithAFaultFromMailWithoutAHandler) {
  const Printed printed = run_steps(R"(
    {"mail": "spoil", "expect": {"error": "is a function", "refusal": "scriptError"}},
    {"mail": "junk", "expect": {"refusal": "unknownMessage"}})",
                                    R"({"blueprint": "guild"})");
  EXPECT_EQ(printed.exit_code, 0) << printed.err;
}

TEST(ScriptScenario, ReportsAResumeOnlyAfterADisconnect) {
  const std::string resume = R"("event":"resume","who":"ann")";
  EXPECT_THAT(run_steps(R"({"join": "ann"}, {"disconnect": "ann"}, {"resume": "ann"})").out,
              HasSubstr(resume));
  const Printed connected = run_steps(R"({"join": "ann"}, {"resume": "ann"})");
  EXPECT_EQ(connected.exit_code, 0) << connected.err;
  EXPECT_THAT(connected.out, testing::Not(HasSubstr(resume)));
}

TEST(ScriptScenario, SaysWhereAndWhatDiffered) {
  const std::map<std::string, std::string> failures{
      {R"({"player": "ann", "send": "third", "message": 6, "expect": {"answer": 3}})",
       "steps[1].expect.answer: expected 3, but got 2"},
      {R"({"expect": {"views": {"ann": {"gold": 1}}}})",
       "steps[1].expect.views.ann.gold: expected 1, but got null"},
      {R"({"expect": {"state": {}}})", R"(expected {}, but got {"log":[]})"},
      {R"({"expect": {"players": ["ann", "bob"]}})", R"(but got ["ann"])"},
      {R"({"expect": {"messages": [{"name": "x"}]}})", "but got []"},
      {R"({"expect": {"refusal": "never"}})", R"(expected "never", but got null)"},
      {R"({"expect": {"error": "x"}})", "the script had no error"},
      {R"({"expect": {"stat": 1}})", "steps[1].expect.stat: unknown key"},
      {R"({"player": "ann", "send": "no"})", R"(steps[1]: was refused with "never")"},
      {R"({"player": "ann", "send": "third"})", "steps[1]: on.third failed: scripts/market.lua:16"},
      {R"({"player": "ann", "send": "third", "expect": {"error": "zz"}})", R"(expected "zz")"},
      {R"({"player": "ann", "send": "spin"})", "steps[1]: the room has failed"},
      {R"({"mail": "junk"})", "unknownMessage"},
      {R"({"player": "bob", "send": "no"})", "steps[1]: bob is not in the room"},
      {R"({"join": "bob", "leave": "ann"})", "steps[1].leave: unknown key"},
      {R"({"wait": 5})", "wait_ms"},
      {"5", "steps[1]: must be an object"},
  };
  for (const auto& [step, failure] : failures) {
    const Printed printed = run_steps(R"({"join": "ann"},)" + step);
    EXPECT_EQ(printed.exit_code, 1) << step;
    EXPECT_THAT(printed.err, HasSubstr(failure));
  }
  EXPECT_THAT(run_steps("", R"({"blueprint": "x"})").err, HasSubstr("has no room 'x'"));
}

TEST(ScriptScenario, OneFailureAmongSeveralFilesFailsTheRun) {
  const content::Folder game(market);
  const std::string start = R"({"room": {"blueprint": "market"}, "steps": [{"expect": {"locked": )";
  game.write({{"tests/a.jsonc", start + "true}}]}"}, {"tests/b.jsonc", start + "false}}]}"}});
  const Printed printed = run_in_process(
      {"simulate", "--quiet", game / "tests/a.jsonc", game / "tests/b.jsonc"}, built_in_kinds());
  EXPECT_EQ(printed.exit_code, 1);
  EXPECT_THAT(printed.err, HasSubstr("a.jsonc: steps[0]"));
  EXPECT_THAT(printed.err, HasSubstr("1 of 2 scenarios passed"));
}

}  // namespace
}  // namespace troupe::cli

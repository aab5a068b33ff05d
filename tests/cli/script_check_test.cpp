#include <gmock/gmock.h>

#include "cli/in_process.hpp"
#include "content/folder.hpp"

namespace troupe::cli {
namespace {

using testing::HasSubstr;

Printed check_script(const std::string& handlers, const std::string& kind = "script") {
  const content::Folder folder(
      {{"rooms.csv", "name,kind,script\nrace," + kind + ",race.lua\n"},
       {"scripts/race.lua", "local game, count = { on = {}, timer = {}, mail = {} }, 0\n" +
                                handlers + " return game"}});
  return run_in_process({"check", folder.path()}, built_in_kinds());
}

TEST(CheckOfScripts, PassesOverErrorsAtMadeUpMessages) {
  const Printed printed =
      check_script("function game.on.go(room, _, m) room.state.x = m.x + 1 end");
  EXPECT_EQ(printed.exit_code, 0);
  EXPECT_EQ(printed.err, "");
}

TEST(CheckOfScripts, NotesAnErrorThatNeedsNoMessage) {
  const Printed printed = check_script(
      "function game.leave(room) room.state.a.b = nil end\n"
      "function game.join(_, player) player:kick() end");
  EXPECT_EQ(printed.exit_code, 0);
  EXPECT_THAT(printed.err, HasSubstr("note: "));
  EXPECT_THAT(printed.err, HasSubstr("leave failed: scripts/race.lua:2:"));
}

TEST(CheckOfScripts, NotesAMisspelledHandlerButNotAHelperFunction) {
  for (const char* kind : {"script", "service"}) {
    const Printed printed = check_script(
        "function game.onJoin() end function game.onJoined() end\n"
        "function game.open() game.onJoined() end",
        kind);
    EXPECT_EQ(printed.exit_code, 0);
    EXPECT_EQ(printed.err,
              "note: scripts/race.lua: no handler is called 'onJoin', so that function never runs. "
              "Is its name misspelled?\n");
  }
}

TEST(CheckOfScripts, FindsFaultsBehindMessagesTimersAndAnswers) {
  const std::map<std::string, std::string> faults{
      {"function game.on.go(room) room.secret.f = print end", R"(sends ["go")"},
      {"function game.on.go(_, _, m) if m.x == 2 and m.y > 0 then count = 1 end end", "count"},
      {R"(function game.on.go(_, _, m) if m == "open_sesame" then count = 1 end end)", "count"},
      {"function game.mail.hi() count = 1 end", R"(mail brings ["hi")"},
      {"function game.disconnect() count = 1 end", "disconnects"},
      {R"(function game.open(room) room:after(3600000, "late") end
          function game.timer.late() count = 1 end)",
       "count"},
      {R"(function game.on.go(room, player) room:transfer { [player.name] = { gold = 1 } } end
          function game.transferred(_, ok) if not ok then count = 1 end end)",
       "a request is answered"},
  };
  for (const auto& [handlers, report] : faults) {
    const Printed printed = check_script(handlers);
    EXPECT_EQ(printed.exit_code, 1) << handlers;
    EXPECT_THAT(printed.err, HasSubstr("scripts/race.lua: in a rehearsal of the room race, tick"));
    EXPECT_THAT(printed.err, HasSubstr(report));
  }
}

TEST(CheckOfScripts, FindsAFaultThatAServiceWouldOutlive) {
  EXPECT_EQ(check_script("function game.on.go(room) room.state.x = 1 end", "service").err, "");
  const Printed printed = check_script("function game.on.go() count = 1 end", "service");
  EXPECT_EQ(printed.exit_code, 1);
  EXPECT_THAT(printed.err, HasSubstr(R"(calls ["go")"));
}

TEST(CheckOfScripts, RefusesARateThatAKindCannotKeep) {
  room::Registry kinds;
  kinds.add({.name = "hill"});
  const auto check_rate = [&](const std::string& rate) {
    const content::Folder folder({{"rooms.csv", "name,kind,map,tick_hz\na,hill,m.txt," + rate},
                                  {"m.txt", "0\n0\n0\n0\n0\n"}});
    return run_in_process({"check", folder.path()}, kinds).err;
  };
  EXPECT_EQ(check_rate("40"), "");
  EXPECT_THAT(check_rate("30"), HasSubstr("needs a tick of whole milliseconds"));
}

}  // namespace
}  // namespace troupe::cli

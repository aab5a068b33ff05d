#include <gmock/gmock.h>

#include "cli/in_process.hpp"
#include "content/folder.hpp"
#include "core/files.hpp"

namespace troupe::cli {
namespace {

/// The Lua examples of the manual, as one script.
std::string documented_script() {
  const std::string page = read_file(TROUPE_SOURCE_DIR "/docs/game/script-worlds.md");
  std::string script;
  for (auto at = page.find("```lua"); at != std::string::npos; at = page.find("```lua", at)) {
    at = page.find('\n', at);
    script += page.substr(at, page.find("```", at) - at);
  }
  const std::string ending = "return game";
  return script.erase(script.find(ending), ending.size()) + ending;
}

Printed simulate_den(const std::string& scenario) {
  const content::Folder game({
      {"content/rooms.csv", "name,kind,map,script,tick_hz\nden,world,den.txt,den.lua,30\n"},
      {"content/den.txt", "0\n5\n0\n1\n000000\n000000\n"},
      {"content/levels.csv", "level,exp,hp,speed,skills\n1,0,100,5,1\n"},
      {"content/skills.csv", "id,name,kind,range,damage\n1,jab,target,9,10\n"},
      {"content/monsters.csv",
       "id,name,hp,search,retaliates,respawn_s,rewards,behaviour\n1,wolf,20,0,no,9,exp:7,howl\n"},
      {"content/scripts/den.lua", documented_script()},
      {"a.json", scenario},
  });
  return run_in_process({"simulate", game / "a.json", "--content", game / "content"},
                        built_in_kinds());
}

TEST(WorldScriptScenario, SendsMessagesInSteps) {
  const Printed printed = simulate_den(R"({"room": {"blueprint": "den"}, "steps": [
    {"join": "ann", "balances": {"armor": 1}},
    {"join": "bob"},
    {"player": "bob", "send": "wear", "expect": {"refusal": "noArmor"}},
    {"player": "ann", "send": "wear", "expect": {"data": {"ann": {"armor": true}}}}]})");
  EXPECT_EQ(printed.exit_code, 0) << printed.err;
}

TEST(WorldScriptScenario, RunsHooksInAFight) {
  const Printed printed = simulate_den(R"({"room": {"kind": "world", "blueprint": "den"},
    "creatures": [{"name": "ann", "at": [0, 0]}, {"name": "bob", "at": [0, 1]},
                  {"name": "wolf", "monster": 1, "at": [4, 0]}],
    "inputs": [{"tick": 1, "who": "ann", "cast": 1, "target": "wolf"},
               {"tick": 2, "who": "ann", "cast": 1, "target": "wolf"}],
    "ticks": 2, "check": ["reward"],
    "expect": [{"event": "reward", "who": "ann", "rewards": ["exp:7"]},
               {"event": "reward", "who": "bob", "rewards": ["exp:7"]}]})");
  EXPECT_EQ(printed.exit_code, 0) << printed.err;
  EXPECT_THAT(printed.out, testing::HasSubstr(R"("tick":1,"event":"enter","who":"wolf#2")"));
}

}  // namespace
}  // namespace troupe::cli

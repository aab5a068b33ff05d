#include <gmock/gmock.h>

#include "cluster/support/cluster.hpp"
#include "cluster/support/player.hpp"
#include "content/folder.hpp"

namespace troupe::harness {
namespace {

using testing::HasSubstr;

std::string race_by(const std::string& stride) {
  return R"(local game = { on = {} }
function game.on.step(room, player)
  room.state.at = (room.state.at or 0) + )" +
         stride + R"(
  print(player.name, "stepped")
  return room.state.at
end
function game.reload(room) room.state.reloads = (room.state.reloads or 0) + 1 end
return game)";
}

TEST(Development, ReloadsOnSaveAndKeepsTheGameThroughAMistake) {
  const content::Folder game({{"content/rooms.csv", "name,kind,script\nrace,script,race.lua\n"},
                              {"content/scripts/race.lua", race_by("1")},
                              {"page/index.html", "first"}});
  Cluster cluster(
      {.nodes = 2,
       .options = {"--guests", "--dev", "--content", game / "content", "--page", game / "page"}});
  const auto wait_for_log = [&](const std::string& text) {
    wait_for(text, [&] {
      return (cluster.node(0).process().err() + cluster.node(1).process().err()).find(text) !=
             std::string::npos;
    });
  };
  Player ann(cluster.node(1).gateway(), "ann");
  const std::string room = std::to_string(ann.join("race").getRoom().getId());
  const auto wait_for_reloads = [&](int count) {
    wait_for("a reload", [&] { return ann.state().value("reloads", 0) == count; });
  };
  EXPECT_EQ(ann.send("step"), 1);
  wait_for_log("stepped");

  game.write({{"content/scripts/.race.lua.new", race_by("10")}});
  std::filesystem::rename(game / "content/scripts/.race.lua.new",
                          game / "content/scripts/race.lua");
  wait_for_reloads(1);
  EXPECT_EQ(ann.send("step"), 11);

  game.write({{"content/scripts/race.lua", race_by(")")}});
  wait_for_log("\n    scripts/race.lua:3:");
  EXPECT_EQ(ann.send("step"), 21);

  game.write({{"content/scripts/race.lua", race_by("{}")}});
  wait_for_reloads(2);
  EXPECT_EQ(ann.try_send("step").refusal, "scriptError");
  wait_for_log("on.step failed: scripts/race.lua:3:");
  wait_for_log("\n    stack traceback:\n");

  game.write({{"page/index.html", "second"}});
  const std::string url = "http://127.0.0.1:" + std::to_string(cluster.node(1).port() + 1);
  wait_for("the new page",
           [&] { return Process({"/usr/bin/curl", "-s", url}).wait().out == "second"; });

  std::string replayed;
  wait_for("the error in the history", [&] {
    replayed = run_troupe({"replay", "--data", cluster.data(), "--room", room}).out;
    return replayed.find("scriptError") != std::string::npos;
  });
  EXPECT_THAT(replayed, HasSubstr(R"("event":"send","who":"ann","name":"step")"));
  EXPECT_THAT(replayed, HasSubstr(R"("state":{"at":21,"reloads":2})"));

  // The other node takes over the watch.
  cluster.node(0).process().terminate();
  game.write({{"content/scripts/race.lua", race_by("100")}});
  wait_for_reloads(3);
  EXPECT_EQ(ann.send("step"), 121);
}

}  // namespace
}  // namespace troupe::harness

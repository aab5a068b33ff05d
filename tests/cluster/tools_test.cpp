// What `troupe admin`, `replay` and `bench` print about a game on running nodes.
#include <gmock/gmock.h>

#include "cluster/support/cluster.hpp"
#include "cluster/support/player.hpp"
#include "content/folder.hpp"

namespace troupe::harness {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

const content::FileTexts race_and_guild{
    {"rooms.csv", "name,kind,script,capacity\nrace,script,add.lua,8\nguild,service,add.lua,\n"},
    {"scripts/add.lua", "return { on = { add = function(room) room.state.sum = 1 end } }"}};

using EndedRooms = OnEachStore;
TROUPE_ON_EACH_STORE(EndedRooms);

TEST_P(EndedRooms, AreListedAndReplayedByName) {
  const content::Folder game(race_and_guild);
  Cluster cluster({.store = GetParam(), .options = {"--guests", "--content", game.path()}});
  const auto replay = [&](const std::string& room) {
    return run_troupe({"replay", "--data", cluster.data(), "--room", room});
  };
  const auto play_and_close = [&](const std::string& name) {
    Player player(cluster.node(0).gateway(), name);
    const auto room = player.join("race").getRoom().getId();
    wait_for("the join in the history",
             [&] { return replay("race").out.find(R"("who":")" + name) != std::string::npos; });
    cluster.admin_json({"close", "race"});
    return room;
  };
  EXPECT_THAT(replay("race").err, HasSubstr("0 rooms are called 'race'"));

  const auto first = play_and_close("ann");
  const Json ended = cluster.admin_json({"ended-rooms"}).at("rooms");
  ASSERT_EQ(ended.size(), 1);
  EXPECT_EQ(ended[0].at("id"), first);
  EXPECT_THAT(cluster.admin({"ended-rooms"}).out, ContainsRegex("Z +race +-\n"));
  EXPECT_THAT(replay("race").out, HasSubstr(R"("event":"join","who":"ann")"));

  play_and_close("bob");
  EXPECT_THAT(replay("race").err, HasSubstr("2 rooms are called 'race'"));
  EXPECT_EQ(replay(std::to_string(first)).exit_code, 0);
}

TEST(Tools, ShowNoCapacityForAService) {
  const content::Folder game(race_and_guild);
  Cluster cluster({.options = {"--guests", "--content", game.path()}});
  Player ann(cluster.node(0).gateway(), "ann");
  ann.call("guild", "add");
  ann.join("race");
  const std::string table = cluster.admin({"rooms"}).out;
  EXPECT_THAT(table, ContainsRegex(" - +[0-9]+  guild\n"));
  EXPECT_THAT(table, ContainsRegex(" 8 +[0-9]+  race\n"));
}

TEST(Tools, SayThatANodeIsDrained) {
  Cluster cluster({.nodes = 2});
  EXPECT_THAT(cluster.admin({"drain", "n1"}).out, HasSubstr("state: drained\n"));
}

TEST(Tools, SayThatANodeHasNoTls) {
  Cluster cluster;
  const Finished bench = run_troupe({"bench", "--sessions", "1", "--seconds", "1", "--connect",
                                     "udp://127.0.0.1:" + std::to_string(cluster.node(0).port())});
  EXPECT_EQ(bench.exit_code, 1);
  EXPECT_THAT(bench.out + bench.err, HasSubstr("does not speak TLS"));
}

}  // namespace
}  // namespace troupe::harness

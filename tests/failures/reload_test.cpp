#include "failures/support/all.hpp"

#include <regex>

#include "failures/support/draft.hpp"

namespace troupe::harness {
namespace {

void make_pricks_take_seven_hp(const Draft& draft) {
  draft.replace("skills.csv", "Prick,target,0,,1,", "Stab,target,0,,7,");
}

void wait_for_stab(Player& player) {
  wait_for("the new skills",
           [&] { return player.world().skills().at(skill::prick).name == "Stab"; });
}

using Reloads = OnEachStore;
TROUPE_ON_EACH_STORE(Reloads);

TEST(Reload, OfBrokenContentIsReportedAndChangesNothing) {
  const Draft draft(test_content);
  Testbed bed({.content = draft.path()});
  Player ann(bed.node(0).gateway(), "ann");
  ann.join("yard");
  const Json before = bed.admin_json({"status"}).at("content");
  make_pricks_take_seven_hp(draft);
  draft.replace("spawns.csv", "yard,1,", "yard,77,");

  for (const Words& command : {Words{"reload"}, Words{"reload", draft.path()}}) {
    const Finished reload = bed.admin(command);
    EXPECT_EQ(reload.exit_code, 1);
    EXPECT_THAT(reload.err, HasSubstr("spawns.csv:2"));
  }
  EXPECT_EQ(bed.admin_json({"status"}).at("content"), before);
  use(ann, skill::prick);
  EXPECT_EQ(ann.self().hp, full_hp - 1);
}

TEST_P(Reloads, GiveThePlayersOfEveryNodeTheNewStats) {
  const Draft draft(test_content);
  Testbed bed({.store = GetParam(), .content = draft.path()});
  std::deque<Player> players;
  for (Node& node : bed.nodes()) {
    Player& player = players.emplace_back(node.gateway(), "guest of " + node.name());
    bed.move(player.create("yard").getRoom().getId(), bed.other_than(node));
  }
  make_pricks_take_seven_hp(draft);
  EXPECT_EQ(bed.admin_json({"reload"}).at("changed"), true);

  for (Player& player : players) {
    wait_for_stab(player);
    use(player, skill::prick);
    EXPECT_EQ(player.self().hp, full_hp - 7);
    EXPECT_TRUE(player.mirror_is_true());
    EXPECT_EQ(player.disconnects(), 0);
  }
  EXPECT_EQ(bed.admin_json({"reload"}).at("changed"), false);
}

TEST_P(Reloads, ABattleEndsOnItsOwnContentEvenOnANodeThatNeverHadIt) {
  const Draft draft(test_content);
  Testbed bed({.nodes = 1, .store = GetParam(), .content = draft.path()});
  Player ann(bed.node(0).gateway(), "ann");
  ann.create("siege");
  draft.replace("battles.csv", "siege,0 1 > 4 1,0,1,2,10,10,gold:100",
                "siege,0 1 > 1 1,0,1,2,10,10,gold:7");
  bed.admin_json({"reload"});
  restart(bed.node(0));

  ann.inbox().next(Message::LEFT);
  EXPECT_EQ(bed.balance("ann", "gold"), gold_of_a_battle);
  ann.create("siege");
  ann.inbox().next(Message::LEFT);
  EXPECT_EQ(bed.balance("ann", "gold"), gold_of_a_battle + 7);
}

TEST_P(Reloads, ARoomMovesRecoversAndReplaysAcrossOne) {
  const Draft draft(test_content);
  Testbed bed({.store = GetParam()});
  Player ann(bed.node(0).gateway(), "ann");
  const auto yard = ann.join("yard").getRoom().getId();
  use(ann, skill::prick);
  make_pricks_take_seven_hp(draft);
  bed.admin_json({"reload", draft.path()});
  wait_for_stab(ann);
  use(ann, skill::prick);
  bed.wait_until_stored(yard, ann.tick());

  // It comes back with the old content in its folder.
  Node& first_owner = bed.owner_of(yard);
  first_owner.process().kill();
  first_owner.start();
  use(ann, skill::prick);
  bed.move(yard, bed.other_than(bed.owner_of(yard)));
  use(ann, skill::prick);
  EXPECT_EQ(ann.self().hp, full_hp - 1 - 3 * 7);
  EXPECT_GE(states_reproduced(bed.replay(yard)), 2);
  EXPECT_THAT(audit(bed), IsEmpty());
}

TEST_P(Reloads, ChangeTheCapacityOfAnOpenRoom) {
  const Draft draft(test_content);
  Testbed bed({.store = GetParam(), .content = draft.path()});
  std::deque<Player> players;
  const auto newcomer = [&]() -> Player& {
    return players.emplace_back(bed.node(0).gateway(), fmt::format("p{}", players.size()));
  };
  const auto duo = newcomer().join("duo").getRoom().getId();
  newcomer().join("duo");

  draft.replace("rooms.csv", "duo,world,maps/open.txt,50,2,", "duo,world,maps/open.txt,50,3,");
  EXPECT_EQ(bed.admin_json({"reload"}).at("unchanged_rooms"), Json::array());
  EXPECT_EQ(bed.rooms().at(0).at("capacity"), 3);
  EXPECT_EQ(newcomer().join("duo").getRoom().getId(), duo);

  draft.replace("rooms.csv", "duo,world,maps/open.txt,50,3,", "duo,world,maps/open.txt,50,2,");
  EXPECT_THAT(bed.admin({"reload"}).out, HasSubstr("keeps its 3 players"));
  players.front().leave();
  EXPECT_EQ(players.front().outcome_of(players.front().client().join(duo)), "roomFull");
}

TEST_P(Reloads, SayWhichRoomsTheyCouldNotChange) {
  const Draft draft(test_content);
  Testbed bed({.store = GetParam(), .content = draft.path()});
  std::deque<Player> players;
  for (const char* name : {"yard", "duo", "hall", "vigil"}) {
    players.emplace_back(bed.node(0).gateway(), name).join(name);
  }
  draft.replace("rooms.csv", "duo,", "# duo,");
  draft.replace("rooms.csv", "hall,world,maps/open.txt,50,", "hall,world,maps/open.txt,100,");

  const Json answer = bed.admin_json({"reload"});
  std::map<std::string, std::string> reasons;
  for (const Json& room : answer.at("unchanged_rooms"))
    reasons[room.at("name")] = room.at("reason");
  EXPECT_THAT(reasons, testing::ElementsAre(testing::Pair("duo", HasSubstr("its row is gone")),
                                            testing::Pair("hall", "it keeps its tick of 50 ms"),
                                            testing::Pair("vigil", HasSubstr("until it ends"))));
  EXPECT_EQ(answer.at("unchanged_count"), 3);
}

TEST(DesigningPage, LeadsToThreeLiveBatsInANewCave) {
  const Draft draft(sample_content);
  Testbed bed({.nodes = 3, .content = draft.path()});
  Player ann(bed.node(0).gateway(), "ann");
  ann.join("town");

  const std::string page = read_file(TROUPE_SOURCE_DIR "/docs/game/designing.md");
  const std::regex step("(Add to|Save as) `my-game/([^`]+)`:\n\n```\\w+\n([^`]+)```");
  for (std::sregex_iterator found(page.begin(), page.end(), step), end; found != end; ++found) {
    const std::string file = draft.path() + "/" + found->str(2);
    write_file(file, (found->str(1) == "Add to" ? read_file(file) : "") + found->str(3));
  }
  const std::string drawing = run_troupe({"map", draft.path() + "/maps/cave.tmx"}).out;
  EXPECT_THAT(page, HasSubstr("```text\n" + drawing + "```"));
  EXPECT_EQ(run_troupe({"check", draft.path()}).exit_code, 0);
  bed.admin_json({"reload", draft.path()});

  wait_for("the town's new scene", [&] { return ann.inbox().count(Message::SCENE) == 2; });
  ann.move(grid::Direction::up);
  ann.move(grid::Direction::up);
  wait_until_in(ann, "cave");
  const auto is_bat = [](const auto& entry) { return entry.second.name == "Bat"; };
  EXPECT_EQ(std::ranges::count_if(ann.world().creatures(), is_bat), 3);
}

}  // namespace
}  // namespace troupe::harness

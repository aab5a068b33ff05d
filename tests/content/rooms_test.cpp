#include <gmock/gmock.h>

#include "content/folder.hpp"

namespace troupe::content {
namespace {

using grid::Area;
using grid::Cell;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::StartsWith;
using testing::UnorderedElementsAre;

// The yard is 4 x 2 with one wall, at 3 1.
FileTexts game_with(FileTexts files) {
  files.insert({{"skills.csv", "id,kind\n1,melee\n"},
                {"monsters.csv", "id\n1\n"},
                {"levels.csv", "level,hp,speed\n1,1,1\n"},
                {"operators.csv", "id\n1\n"},
                {"enemies.csv", "id\n1\n"},
                {"yard.txt", "0\n3\n0\n1\n0001\n0000\n"},
                {"rooms.csv", "name,kind,map\nyard,world,yard.txt\n"}});
  return files;
}

FileTexts hall_with(const std::string& objects) {
  return game_with(
      {{"rooms.csv", "name,kind,map\nhall,world,hall.tmx\n"},
       {"hall.tmx",
        R"(<map orientation="orthogonal" width="4" height="2" tilewidth="10" tileheight="10">)"
        R"(<layer name="collision"><data encoding="csv">1,0,0,0,0,0,0,0</data></layer><objectgroup>)" +
            objects + "</objectgroup></map>"}});
}

TEST(Rooms, TheEntryColumnAgreesWithTheTicketColumn) {
  const auto with_row = [](const std::string& cells) {
    return game_with({{"rooms.csv", "name,kind,map,entry,ticket\nyard,world,yard.txt," + cells}});
  };
  const auto needs = [&](const std::string& cells) {
    const Blueprint room = bundle_of(with_row(cells))->blueprints.at("yard");
    return std::pair(room.needs_portal, room.needs_ticket);
  };
  EXPECT_EQ(needs(","), std::pair(false, false));
  EXPECT_EQ(needs("Portal,no"), std::pair(true, false));
  for (const char* cells : {"ticket,", ",yes", "ticket,yes"})
    EXPECT_EQ(needs(cells), std::pair(false, true));
  for (const char* cells : {"ticket,no", "portal,yes", "anyone,yes"}) {
    EXPECT_THAT(problems_of(with_row(cells)), ElementsAre(HasSubstr("contradicts")));
  }
}

TEST(Rooms, APublicWorldWhoseMonstersPayHasNoCopiesByDefault) {
  const auto rooms =
      bundle_of(
          game_with(
              {{"rooms.csv",
                "name,kind,map,private,copies\nrich,world,yard.txt,,\npoor,world,yard.txt,,\n"
                "own,world,yard.txt,yes,\nload,world,yard.txt,,yes\nshut,world,yard.txt,,no\n"},
               {"monsters.csv", "id,rewards\n1,\n2,gold:1\n"},
               {"spawns.csv", "room,monster,at\nrich,2,1 0\npoor,1,1 0\nown,2,1 0\nload,2,1 0\n"}}))
          ->blueprints;
  for (const auto& [name, room] : rooms)
    EXPECT_EQ(room.allows_copies, name != "rich" && name != "shut") << name;
  EXPECT_THAT(problems_of(game_with(
                  {{"rooms.csv", "name,kind,map,private,copies\na,world,yard.txt,yes,no"}})),
              ElementsAre(HasSubstr("each private room is a copy")));
}

TEST(Rooms, AScriptOrARareMonsterAlsoRulesOutCopiesByDefault) {
  const Folder folder(game_with(
      {{"rooms.csv",
        "name,kind,map,script\nscripted,world,yard.txt,a.lua\nempty,world,yard.txt,a.lua\n"
        "rare,world,yard.txt,\ncommon,world,yard.txt,\ncards,script,,a.lua\n"},
       {"scripts/a.lua", "return {}"},
       {"monsters.csv", "id,respawn_s\n1,59\n2,60\n"},
       {"spawns.csv", "room,monster,at\nscripted,1,1 0\nrare,2,1 0\ncommon,1,1 0\n"}}));
  const auto rooms = load_folder(folder.path(), {}).bundle->blueprints;
  for (const auto& [name, room] : rooms) {
    EXPECT_EQ(room.allows_copies, name == "common" || name == "cards") << name;
  }
  EXPECT_EQ(rooms.at("scripted").keep_open, Duration::of_ms(59'000));
  EXPECT_EQ(rooms.at("rare").keep_open, Duration::of_ms(60'000));
}

TEST(Rooms, DefaultsFollowTheKind) {
  const auto rooms =
      bundle_of(game_with({{"rooms.csv", "name,kind,map\ntext,World,yard.txt\nb,battle,yard.txt\n"},
                           {"battles.csv", "room,paths,deploy_rows,operators\nb,0 0 > 3 0,1,1\n"},
                           {"waves.csv", "room,enemy\nb,1\n"}}))
          ->blueprints;
  const auto settings_of = [&](const char* name) {
    const Blueprint& room = rooms.at(name);
    return std::tuple(room.tick_ms, room.capacity, room.is_private);
  };
  EXPECT_THAT(settings_of("text"), FieldsAre(50, 100, false));
  EXPECT_THAT(settings_of("b"), FieldsAre(200, 1, true));
}

TEST(Rooms, AnEmptyListOfKindsAllowsAny) {
  const FileTexts files = game_with({{"rooms.csv", "name,kind,map\na,race,yard.txt\n"}});
  EXPECT_EQ(load_folder(Folder(files).path(), {}).bundle->blueprints.at("a").kind, "race");
  EXPECT_THAT(problems_of(files),
              ElementsAre(R"(rooms.csv:2: kind: "race" is not one of battle, world)"));
}

TEST(Rooms, ProblemsOfTheListAreAllReported) {
  EXPECT_THAT(
      problems_of(game_with({{"rooms.csv",
                              "name,kind,map,tick_ms,spawn\n"
                              "a,world,yard.txt,55,3 1\n"
                              "b,world,none.txt\n"
                              "c,world,yard.png\n"
                              "d,world,yard.txt,,9 9\n"
                              "e,battle,yard.txt\n"}})),
      UnorderedElementsAre("rooms.csv:2: tick_ms: 55 is not a multiple of 10",
                           "rooms.csv:2: spawn: 3 1 is inside a wall",
                           StartsWith(R"(rooms.csv:3: map: cannot read "none.txt")"),
                           StartsWith(R"(rooms.csv:4: map: "yard.png" is not a map)"),
                           StartsWith("rooms.csv:5: spawn: 9 9 is outside the map"),
                           HasSubstr("no row in battles.csv"), HasSubstr("no row in waves.csv")));
}

TEST(Worlds, TablesPlaceMonstersAndPortals) {
  const WorldLayout world =
      bundle_of(game_with({{"spawns.csv",
                            "room,monster,at,count\nyard,1,1 1,2\nyard,1,9 1 to 2 0 | 0 1\n"},
                           {"portals.csv", "room,at,to,arrival\nyard,3 0,yard,\"(1, 0)\"\n"}}))
          ->blueprints.at("yard")
          .world;
  ASSERT_EQ(world.monsters.size(), 2);
  EXPECT_THAT(world.monsters[0], FieldsAre(1, 2, FieldsAre(Cell{1, 1}, ElementsAre()), false));
  EXPECT_THAT(world.monsters[1].spawn.areas,
              ElementsAre(Area{{2, 0}, {3, 1}}, Area{{0, 1}, {0, 1}}));
  EXPECT_THAT(world.portals, ElementsAre(FieldsAre(Area{{3, 0}, {3, 0}}, "yard", Cell{1, 0})));
}

TEST(Worlds, MonstersMustFitAndLeaveACellForAPlayer) {
  const std::string header = "room,monster,at,count\n";
  EXPECT_THAT(problems_of(game_with({{"spawns.csv", header + "yard,1,2 0 to 3 1,4\n"}})),
              ElementsAre("spawns.csv:2: count: 4 do not fit on 3 floor cells"));
  EXPECT_THAT(problems_of(game_with({{"spawns.csv", header + "yard,1,0 0,7\n"}})),
              ElementsAre(HasSubstr("has 7 monsters, and can hold at most 6")));
}

TEST(Worlds, FloorIsCountedInAMapOfMostlyWalls) {
  std::string map = "0\n99\n0\n99\n" + std::string(100, '0') + '\n';
  for (int row = 1; row < 100; ++row) map += '0' + std::string(99, '1') + '\n';
  EXPECT_THAT(problems_of(game_with(
                  {{"yard.txt", map},
                   {"spawns.csv",
                    "room,monster,at,count\nyard,1,1 1 to 90 99,91\nyard,1,1 0 to 99 98\n"}})),
              ElementsAre("spawns.csv:2: count: 91 do not fit on 90 floor cells",
                          "spawns.csv:3: at: 1 0 to 99 98 is inside a wall"));
}

TEST(Worlds, MapObjectsPlacePlayersMonstersAndPortals) {
  const WorldLayout world = bundle_of(hall_with(R"(
    <object class="Spawn" x="15" y="19"><point/></object>
    <object type="monster" x="20" y="0" width="20" height="20"><properties>
      <property name="Monster" value="1"/><property name="count" value="3"/>
      <property name="mood" value="grim"/></properties></object>
    <object class="arrival" name="door" x="10" y="0" width="10" height="10"/>
    <object class="portal" x="1" y="11" width="2" height="2"><properties>
      <property name="to" value="hall"/><property name="arrival" value="door"/></properties></object>)"))
                                ->blueprints.at("hall")
                                .world;
  EXPECT_THAT(world.spawn, FieldsAre(Cell{1, -1}, ElementsAre()));
  EXPECT_EQ(world.monsters.at(0).count, 3);
  EXPECT_THAT(world.monsters.at(0).spawn.areas, ElementsAre(Area{{2, -1}, {3, 0}}));
  EXPECT_THAT(world.portals, ElementsAre(FieldsAre(Area{{0, -1}, {0, -1}}, "hall", Cell{1, 0})));
}

TEST(Worlds, ProblemsOfMapObjectsNameTheirLines) {
  EXPECT_THAT(problems_of(hall_with(R"(
    <object class="spawn" x="5" y="5"/>
    <object class="monster" x="15"><properties><property name="cuont" value="3"/></properties></object>
    <object class="portal" x="15"><properties><property name="to" value="hell"/></properties></object>
    <object class="portal" x="15"><properties><property name="to" value="hall"/>
      <property name="arrival" value="0 0"/></properties></object>)")),
              ElementsAre("hall.tmx:2: spawn: 0 0 is inside a wall",
                          StartsWith(R"(hall.tmx:3: unknown column "cuont"; did you mean count?)"),
                          "hall.tmx:3: monster: needs a value",
                          R"(hall.tmx:4: to: "hell" is not a name in rooms.csv)",
                          "hall.tmx:5: arrival: 0 0 is inside a wall"));
  EXPECT_THAT(problems_of(hall_with("")),
              ElementsAre(StartsWith("rooms.csv:2: spawn: 0 0, the default")));
}

FileTexts battle_with(const std::string& battle, const std::string& waves) {
  return game_with({{"rooms.csv", "name,kind,map\nb,battle,yard.txt\nyard,world,yard.txt\n"},
                    {"battles.csv", "room,paths,deploy_rows,operators\n" + battle},
                    {"waves.csv", "room,enemy,at_ticks,count,every_s,path\n" + waves}});
}

TEST(Battles, WavesBecomeArrivalsInTheOrderListed) {
  const auto bundle = bundle_of(battle_with("b,0 0 > 3 0 | 0 1 > 2 1,1,1", "b,1,9,2,1,2\nb,1,1\n"));
  EXPECT_THAT(bundle->blueprints.at("b").battle.arrivals,
              ElementsAre(FieldsAre(Duration{9, 0}, 1, 1), FieldsAre(Duration{9, 1'000'000}, 1, 1),
                          FieldsAre(Duration{1, 0}, 1, 0)));
}

TEST(Battles, ProblemsAreAllReported) {
  EXPECT_THAT(problems_of(battle_with("b,0 0 > 4 0,2,7",
                                      "b,2,,,,2\nb,1,,9000,60\nb,1,,9000\nb,1,,9000\nyard,1\n")),
              ElementsAre("battles.csv:2: operators: 7 is not an id in operators.csv",
                          "battles.csv:2: deploy_rows: 2 is outside the map",
                          "battles.csv:2: paths: 4 0 is outside the map",
                          "waves.csv:2: enemy: 2 is not an id in enemies.csv",
                          StartsWith("waves.csv:2: path: 2 is past the last"),
                          StartsWith("waves.csv:3: count: the last of 9000 would come after"),
                          StartsWith("waves.csv:5: count: 9000 more would take the battle past"),
                          StartsWith(R"(waves.csv:6: room: "yard" is a world)")));
}

}  // namespace
}  // namespace troupe::content

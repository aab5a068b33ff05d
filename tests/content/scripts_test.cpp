#include <fmt/format.h>
#include <gmock/gmock.h>

#include "content/folder.hpp"
#include "content/load.hpp"
#include "content/source.hpp"
#include "lua/library.hpp"

namespace troupe::content {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;
using testing::StartsWith;

FileTexts race_with(FileTexts changes) {
  changes.insert({{"rooms.csv", "name,kind,script,capacity\nrace,script,race.lua,4\n"},
                  {"scripts/race.lua", "return {}\n"}});
  return changes;
}

LoadedContent load_race(const FileTexts& changes = {}) {
  return load_folder(Folder(race_with(changes)).path(), {});
}

std::vector<std::string> race_problems(const FileTexts& changes) {
  return problems_from([&] { load_race(changes); });
}

TEST(Scripts, OneRowAndOneScriptAreAWholeGame) {
  const LoadedContent loaded = load_race({{"scripts/lib/cards.lua", "return 1"}});
  for (const SharedBundle& bundle : {loaded.bundle, load_archive(loaded.archive)}) {
    EXPECT_THAT(*bundle->scripts, ElementsAre(Key("lib.cards"), Key("race")));
    EXPECT_EQ(bundle->scripts->at("lib.cards").file, "scripts/lib/cards.lua");
    EXPECT_EQ(bundle->blueprints.at("race").script, "race");
    EXPECT_EQ(bundle->blueprints.at("race").map, nullptr);
  }
  EXPECT_TRUE(text_of(loaded.archive).starts_with("troupe content 2\n"));
}

TEST(Scripts, CountInTheHashButEditorsFilesDoNot) {
  const std::string hash = load_race().bundle->hash;
  EXPECT_NE(load_race({{"scripts/race.lua", "return { 1 }"}}).bundle->hash, hash);
  for (const char* name : {".#race.lua", "._race.lua", "#race.lua#", "race.lua~", "race.lua.bak",
                           ".race.lua.swp", "~race.lua", ".git/hook.lua", "notes.txt"}) {
    EXPECT_EQ(load_race({{fmt::format("scripts/{}", name), "?"}}).bundle->hash, hash) << name;
  }
}

TEST(Scripts, EachSyntaxErrorHasItsFileAndLine) {
  EXPECT_THAT(race_problems({{"scripts/race.lua", "local a\r\n\r\nlocal = 1\r\n"},
                             {"scripts/lib/b.lua", "return }"}}),
              ElementsAre(StartsWith("scripts/lib/b.lua:1: "), StartsWith("scripts/race.lua:3: ")));
  EXPECT_THAT(race_problems({{"scripts/race.lua", "return\u00a0{}"}}),
              ElementsAre(HasSubstr("no-break space")));
}

TEST(Scripts, ReadAlikeHoweverTheyWereSaved) {
  using namespace std::string_literals;
  const auto code_of = [](const std::string& text, const std::string& encoding = "UTF-8") {
    const FileTexts files{{"scripts/race.lua", text},
                          {"settings.csv", "setting,value\nencoding," + encoding}};
    return load_race(files).bundle->scripts->at("race").bytecode;
  };
  const std::string clean = code_of("a=[[é\n]]");
  EXPECT_NE(code_of("a=[[e\n]]"), clean);
  EXPECT_EQ(code_of("\ufeffa=[[é\r\n]]"), clean);
  EXPECT_EQ(code_of("\xff\xfe"
                    "a\0=\0[\0[\0\xe9\0\r\0\n\0]\0]\0"s),
            clean);
  EXPECT_EQ(code_of("a=[[\xe9\n]]", "CP1252"), clean);
  EXPECT_EQ(code_of("a=[[é\n]]", "CP1252"), clean);
  EXPECT_THAT(race_problems({{"scripts/race.lua", "\na='\xe9'"}}),
              ElementsAre(StartsWith("scripts/race.lua:2: byte 0xe9 is not UTF-8")));
  EXPECT_THAT(race_problems({{"scripts/race.lua", "a\0=\0"s}}),
              ElementsAre(HasSubstr("save it as UTF-8")));
}

TEST(Scripts, AreBoundedInSizeAndNumber) {
  EXPECT_THAT(race_problems({{"scripts/big.lua", std::string(limits::script_bytes + 1, ' ')}}),
              ElementsAre(AllOf(StartsWith("scripts/big.lua"), HasSubstr("over 1 MiB"))));
  FileTexts many;
  for (std::size_t i = 0; i < limits::scripts; ++i) many[fmt::format("scripts/{}.lua", i)] = "";
  EXPECT_THAT(problems_from([&] { load_new_archive(Source(race_with(many)).archive()); }),
              ElementsAre("scripts: has more than 1000 Lua files"));

  const Folder looped(race_with({}));
  std::filesystem::create_directory_symlink(".", looped / "scripts/again");
  EXPECT_THAT(problems_from([&] { load_folder(looped.path(), {}); }),
              ElementsAre(HasSubstr("more than 16 deep")));
}

TEST(Scripts, CannotShareAName) {
  EXPECT_THAT(race_problems({{"scripts/a.b.lua", ""}, {"scripts/a/b.lua", ""}}),
              ElementsAre(StartsWith("scripts/a/b.lua: has the same name as scripts/a.b.lua")));
}

TEST(ScriptedRooms, NeedAScriptThatIsThere) {
  EXPECT_THAT(
      race_problems({{"rooms.csv",
                      "name,kind,script\na,script,\nb,service,Race.lua\nc,script,zzz.lua\n"
                      "d,hill,race.lua\ne,script,scripts\\race.lua\n"}}),
      ElementsAre(
          StartsWith("rooms.csv:2: script: needs a file in scripts/"),
          R"(rooms.csv:3: script: "Race.lua" is not a file in scripts/; did you mean race.lua?)",
          R"(rooms.csv:4: script: "zzz.lua" is not a Lua file in scripts/)",
          "rooms.csv:5: map: needs a value"));
}

TEST(ScriptedRooms, TickAtAnyRateUpTo60) {
  const std::string header = "name,kind,script,tick_hz,tick_ms\n";
  const SharedBundle bundle =
      load_race({{"rooms.csv",
                  header + "a,script,race.lua,30\nb,script,race.lua,40\nc,script,race.lua\n"}})
          .bundle;
  EXPECT_EQ(bundle->blueprints.at("a").tick_length(), TickLength(33, 30));
  EXPECT_EQ(bundle->blueprints.at("b").tick_length(), TickLength(25));
  EXPECT_EQ(bundle->blueprints.at("c").tick_length(), TickLength(50));
  EXPECT_THAT(
      race_problems({{"rooms.csv", header + "a,script,race.lua,61\nb,script,race.lua,20,50\n"}}),
      ElementsAre(HasSubstr("out of range: 1 to 60"), HasSubstr("has tick_ms too")));
}

TEST(ScriptedRooms, ServicesHaveNamesThatMailCanUseAndNoWayIn) {
  EXPECT_THAT(
      race_problems({{"rooms.csv",
                      "name,kind,script,map\na/b,service,race.lua\n17,service,race.lua\n"
                      "guild,service,race.lua\nrace,script,race.lua\nhall,script,race.lua,m.txt\n"},
                     {"m.txt", "0\n1\n0\n0\n00\n"},
                     {"portals.csv",
                      "room,at,to,arrival\nhall,0 0,guild\nrace,0 0,hall\nhall,1 0,race,0 0\n"
                      "hall,1 0,race\n"}}),
      ElementsAre(StartsWith(R"(rooms.csv:2: name: "a/b" has a /)"),
                  StartsWith(R"(rooms.csv:3: name: "17" is all digits)"),
                  StartsWith(R"(portals.csv:2: to: "guild" is a service)"),
                  R"(portals.csv:3: room: "race" has no map)",
                  R"(portals.csv:4: arrival: "race" has no map to arrive in)"));
}

TEST(ScriptedRooms, StoredKindsThatHadTheseNamesStillLoad) {
  const FileTexts old{{"rooms.csv", "name,kind,map\n1,service,m.txt\n"},
                      {"m.txt", "0\n1\n0\n0\n00\n"},
                      {"portals.csv", "room,at,to\n1,0 0,1\n"}};
  EXPECT_EQ(load_archive(Source(old).archive(1))->blueprints.at("1").world.portals.size(), 1);
}

}  // namespace
}  // namespace troupe::content

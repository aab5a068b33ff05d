#include <gmock/gmock.h>

#include "content/folder.hpp"
#include "content/inspect.hpp"
#include "content/load.hpp"

namespace troupe::content {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

FileTexts shop_with(FileTexts changes = {}) {
  changes.insert({{"scripts/tables.lua", R"(return {
  items = { key = "name", columns = {
    name = "text", title = "text", weight = "number", rare = "flag",
    price = { type = "integer", min = 1, max = 999, default = 10 },
    slot = { "weapon", "Armor" }, size = { "small", "large", default = "small" },
    cooldown = { type = "duration", default = 250 },
    parts = { type = "amounts", ref = "items" }, skill = { ref = "skills" },
    odds = { type = "number", list = true, default = { 0.5, 1 } },
  } },
  tips = { columns = { tip = "text" } },
  monsters = { columns = { drops = { ref = "items", list = true } } },
})"},
                  {"skills.csv", "id,kind,cast_ticks,cooldown_s\n1,melee,3,1.5\n"},
                  {"monsters.csv", "id,name,rewards,drops\n3,Wolf,gold:5 gem:1@5%,axe ore\n"},
                  {"items.csv",
                   "Name;Price;Slot;Cooldown (s);parts;skill;weight;rare;odds\n"
                   "axe;25;ARMOR;1,5;ore:2;1;2,25;yes;0.25 2\nore\n"},
                  {"tips.csv", "tip\n\"Run,\nor hide\"\n"}});
  return changes;
}

nlohmann::json row_of(const Bundle& bundle, const std::string& table, std::size_t index = 0) {
  return value::to_json(bundle.tables.at(table).rows.at(index).fields);
}

std::vector<std::string> declaration_problems(const std::string& tables) {
  return problems_of({{"scripts/tables.lua", "return " + tables}, {"skills.csv", "id,kind\n"}});
}

TEST(GameTables, HoldEachTypeAsScriptsReadIt) {
  const LoadedContent loaded = load_folder(Folder(shop_with()).path(), {});
  for (const SharedBundle& bundle : {loaded.bundle, load_archive(loaded.archive)}) {
    EXPECT_EQ(row_of(*bundle, "items"), R"({"name": "axe", "price": 25, "slot": "Armor",
      "size": "small", "cooldown": 1500, "parts": {"ore": 2}, "skill": 1, "weight": 2.25,
      "rare": true, "odds": [0.25, 2]})"_json);
    nlohmann::json plain = row_of(*bundle, "items", 1);
    EXPECT_TRUE(plain.at("parts").empty());
    plain.erase("parts");
    EXPECT_EQ(plain, R"({"name": "ore", "price": 10, "size": "small", "cooldown": 250,
      "weight": 0, "rare": false, "odds": [0.5, 1]})"_json);
    EXPECT_EQ(value::to_json(bundle->tables.at("items").rows[1].key), "ore");
    EXPECT_EQ(row_of(*bundle, "tips").at("tip"), "Run,\nor hide");
    EXPECT_TRUE(bundle->tables.at("tips").rows[0].key.is_nil());
  }
}

TEST(GameTables, HaveTheBuiltInRowsWithTheGamesColumns) {
  const SharedBundle bundle = bundle_of(shop_with());
  const nlohmann::json wolf = row_of(*bundle, "monsters");
  EXPECT_EQ(value::to_json(bundle->tables.at("monsters").rows[0].key), 3);
  EXPECT_EQ(wolf.at("name"), "Wolf");
  EXPECT_EQ(wolf.at("hp"), 100);
  EXPECT_EQ(wolf.at("drops"), R"(["axe", "ore"])"_json);
  EXPECT_EQ(wolf.at("rewards"), R"({"gold": 5, "gem": 1})"_json);
  EXPECT_EQ(wolf.at("reward_chances"), R"({"gem": 0.05})"_json);
  const nlohmann::json skill = row_of(*bundle, "skills");
  EXPECT_EQ(skill.at("cooldown"), 1500);
  EXPECT_EQ(skill.at("cast_ticks"), 3);
  for (const char* absent : {"cast", "buff", "name"}) EXPECT_FALSE(skill.contains(absent));
}

TEST(GameTables, EveryTableThatIsReadIsThere) {
  Inspection found;
  found.tables = nlohmann::ordered_json::object();
  inspect_folder(Folder(shop_with()).path(), {}, found);
  for (const auto& [name, rows] : found.tables.items()) {
    EXPECT_EQ(found.bundle.tables.contains(name), name != "settings") << name;
  }
  EXPECT_EQ(found.tables["items"][0]["cooldown_s"], 1.5);
  EXPECT_EQ(found.tables["items"][0]["parts"][0], "ore:2");
  EXPECT_EQ(found.tables["monsters"][0]["drops"][1], "ore");
}

TEST(GameTables, AreCheckedLikeTheBuiltInOnes) {
  EXPECT_THAT(problems_of(shop_with({{"items.csv",
                                      "name;price;slot;wieght;skill;parts;odds;cooldown_ticks\n"
                                      "axe;0;hat;;2;gem:1\naxe;;;;;;1,5;3\n;5\n"}})),
              ElementsAre(HasSubstr("did you mean weight?"),
                          R"(items.csv:2: price: "0" is out of range: 1 to 999)",
                          R"(items.csv:2: slot: "hat" is not one of weapon, armor)",
                          StartsWith(R"(items.csv:3: odds: "1,5" has a comma)"),
                          StartsWith(R"(items.csv:3: cooldown_ticks: "3" is in ticks)"),
                          R"(items.csv:3: name: "axe" is a duplicate of line 2)",
                          "items.csv:4: name: needs a value",
                          R"(monsters.csv:2: drops: "ore" is not in the column name of items.csv)",
                          R"(items.csv:2: parts: "gem" is not in the column name of items.csv)",
                          R"(items.csv:2: skill: "2" is not in the column id of skills.csv)"));
}

TEST(GameTables, TextHasNoControlCharacters) {
  EXPECT_THAT(problems_of(shop_with({{"tips.csv", "tip\n\x1b[2J\n"}})),
              ElementsAre(HasSubstr("has a control character")));
}

TEST(GameTables, TellARowOfTypesFromARowThatBeginsLikeOne) {
  const SharedBundle bundle = bundle_of(shop_with(
      {{"items.csv", "name,title\nstring,varchar(32)\nlong_sword,Long Sword\naxe\nore\n"}}));
  EXPECT_EQ(row_of(*bundle, "items").at("title"), "Long Sword");
}

TEST(GameTables, ADeclaredTableWithoutAFileIsEmptyAndNoted) {
  FileTexts files = shop_with();
  files.erase("tips.csv");
  Inspection found;
  inspect_folder(Folder(files).path(), {}, found);
  EXPECT_TRUE(found.bundle.tables.at("tips").rows.empty());
  EXPECT_THAT(found.notes, Contains(HasSubstr("there is no tips.csv")));
}

TEST(GameTables, FollowAScenariosInlineTables) {
  const Bundle bundle = with_inline_tables(
      *bundle_of(shop_with()), R"({"monsters": [{"id": 9, "drops": ["ore"]}]})"_json, "test");
  EXPECT_EQ(bundle.tables.at("monsters").rows.size(), 1);
  EXPECT_EQ(row_of(bundle, "monsters").at("drops"), R"(["ore"])"_json);
  EXPECT_EQ(bundle.tables.at("items").rows.size(), 2);
}

TEST(Declarations, SayWhatIsWrongWithAColumn) {
  const std::map<std::string, std::string> wrong{
      {R"("integr")", R"("integr" is not one of text, integer)"},
      {"5", "must be a type"},
      {"{}", "needs a type"},
      {R"({ "integer", min = 1 })", R"(write type = "integer")"},
      {R"({ type = "text", requierd = true })", R"("requierd" is not one of type, ref)"},
      {R"({ type = "text", min = 1 })", "only an integer"},
      {R"({ type = "text", list = 1 })", "list must be true or false"},
      {R"({ type = "integer", min = 2, max = 1 })", "min is above max"},
      {R"({ type = "integer", max = 1, default = 2 })", R"(the default "2" is out of range)"},
      {R"({ type = "integer", default = { 2 } })", "the default has a table"},
      {R"({ ref = "skils" })", R"(there is no table "skils")"},
      {R"({ ref = "waves" })", R"("waves" has no key)"},
      {R"({ ref = "skills", default = 7 })", R"("7" is not in the column id)"},
  };
  for (const auto& [column, problem] : wrong) {
    EXPECT_THAT(declaration_problems("{ t = { columns = { c = " + column + " } } }"),
                ElementsAre(StartsWith("scripts/tables.lua: t.c: " + problem)));
  }
}

TEST(Declarations, SayWhatIsWrongWithTheFile) {
  const std::map<std::string, std::string> wrong{
      {"", "must return"},
      {"{", "scripts/tables.lua:1:"},
      {"\nnothing.here", "scripts/tables.lua:2:"},
      {"(function() while true do end end)()", "scripts/tables.lua"},
      {"{ t = print }", "tables.t"},
      {"{ t = 1 }", "t: needs 1 to 100 columns"},
      {R"({ T = { columns = { c = "text" } } })", "T: a name has"},
      {R"({ t = { key = "k", columns = { c = "text" } } })", "not one of its columns"},
      {R"({ t = { key = "c", columns = { c = "flag" } } })", "its key must be"},
      {R"({ t = { key = "c", columns = { c = { ref = "t" } } } })", "in a circle"},
      {R"({ skills = { key = "c", columns = { c = "text" } } })", "is built in"},
      {R"({ skills = { columns = { cast = "text" } } })", "has such a column already"},
      {R"({ skills = { columns = { c = { type = "integer", min = 1 } } } })", "lacks this column"},
  };
  for (const auto& [tables, problem] : wrong) {
    EXPECT_THAT(declaration_problems(tables), ElementsAre(HasSubstr(problem))) << tables;
  }
}

}  // namespace
}  // namespace troupe::content

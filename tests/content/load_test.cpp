#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "content/load.hpp"
#include "content/source.hpp"
#include "content/tiled_files.hpp"
#include "core/crypto.hpp"
#include "troupe/core.hpp"

namespace troupe::content {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;
using testing::StartsWith;

const FileTexts reaching_outside{
    {"game/levels.csv", "level,hp,speed\n1,1,1\n"},
    {"game/rooms.csv", "name,kind,map\na,world,maps\\a.tmx\nb,world,./maps/a.tmx\n"},
    {"game/maps/a.tmx",
     R"(<map orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8">
        <tileset firstgid="1" source="../../art/t.tsx"/>
        <layer><data encoding="csv">0,1</data></layer></map>)"},
    {"art/t.tsx", R"(<tileset><tile id="0"><objectgroup><object/></objectgroup></tile></tileset>)"},
};

TEST(Archive, GivesTheSameBundleWithoutTheFiles) {
  const LoadedContent loaded = load_folder(Folder(reaching_outside) / "game", {});
  const SharedBundle again = load_archive(loaded.archive);
  EXPECT_EQ(loaded.bundle->hash, hash_of(loaded.archive));
  EXPECT_EQ(again->hash, loaded.bundle->hash);
  EXPECT_EQ(picture_of(*again->blueprints.at("a").map), ".#");
  EXPECT_EQ(again->blueprints.at("a").map, again->blueprints.at("b").map);
}

TEST(Archive, DependsOnlyOnTheFilesThatWereRead) {
  const auto hash_with = [](const FileTexts& changes) {
    const Folder folder(reaching_outside);
    folder.write(changes);
    return load_folder(folder / "game", {}).bundle->hash;
  };
  EXPECT_EQ(hash_with({}), hash_with({{"game/notes.csv", "x"}}));
  EXPECT_NE(hash_with({}), hash_with({{"art/t.tsx", "<tileset/>"}}));
}

TEST(Archive, KeepsItsStoredFormat) {
  using namespace std::string_view_literals;
  const auto stored = "troupe content 1\n\x09\0\0\0buffs.csv\x04\0\0\0id\n7"sv;
  EXPECT_EQ(text_of(load_folder(Folder(FileTexts{{"buffs.csv", "id\n7"}}).path(), {}).archive),
            stored);
  EXPECT_THAT(problems_from([] { load_archive(bytes_of("troupe content 3\n")); }),
              ElementsAre(HasSubstr(R"(begins "troupe content 3")")));
  EXPECT_THAT(problems_from([&] { load_archive(bytes_of(stored.substr(0, stored.size() - 1))); }),
              ElementsAre(HasSubstr("cut short")));
}

// The spawn lies on a hedge, which release 0.1.0 did not take for a wall.
const FileTexts hedged{
    {"levels.csv", "level,hp,speed\n1,1,1\n"},
    {"rooms.csv", "name,kind,map,spawn\na,world,a.tmx,1 0\n"},
    {"a.tmx", tmx(R"(<tileset firstgid="1"><tile id="0" type="collision"/></tileset>
        <layer><data encoding="csv">0,0,0,0,0,1</data></layer>
        <objectgroup name="collision"><object width="10" height="10"/>
        <object x="15"><polyline points="0,0 0,20"/></object></objectgroup>)")}};

TEST(Archive, OfFormat1KeepsTheWallsThatItHad) {
  EXPECT_THAT(problems_of(hedged), ElementsAre(HasSubstr("1 0 is inside a wall")));
  const SharedBundle stored = load_archive(Source(hedged).archive(1));
  EXPECT_EQ(picture_of(*stored->blueprints.at("a").map), "#../...");
}

TEST(Archive, HasFormat2OnlyIfFormat1WouldGiveOtherWalls) {
  FileTexts files = hedged;
  files.at("rooms.csv") = "name,kind,map,spawn\na,world,a.tmx,2 0\n";
  const Bytes archive = load_folder(Folder(files).path(), {}).archive;
  EXPECT_TRUE(text_of(archive).starts_with("troupe content 2\n"));
  EXPECT_EQ(picture_of(*load_archive(archive)->blueprints.at("a").map), "##./.##");
  const Bytes alike = load_folder(Folder(reaching_outside) / "game", {}).archive;
  EXPECT_TRUE(text_of(alike).starts_with("troupe content 1\n"));
}

TEST(Archive, SkipsNewChecksOnlyOnceItIsStored) {
  const Bytes archive = Source(FileTexts{{"buffs.csv", "id,duration_s,period_s,dot\n1,2,3,10\n"},
                                         {"enemies.csv", "id,interval_ms\n1,0.5\n"}})
                            .archive(1);
  EXPECT_EQ(load_archive(archive)->buffs.at(1).dot, 10);
  EXPECT_THAT(problems_from([&] { load_new_archive(archive); }),
              ElementsAre(HasSubstr("never pay"), HasSubstr("below the limit")));
}

TEST(Archive, OfDamagedFilesLoadsOrIsInvalid) {
  const Bytes whole = load_folder(sample_folder, {}).archive;
  constexpr std::string_view letters = "0129-.,;|\"#<>/ \n\xff";
  Random random{1};
  int refused = 0;
  for (int trial = 0; trial < 500; ++trial) {
    Bytes damaged = whole;
    for (int i = 0; i < 10; ++i) {
      damaged[random.below(damaged.size())] = letters[random.below(letters.size())];
    }
    refused += problems_from([&] { load_archive(damaged); }).empty() ? 0 : 1;
  }
  EXPECT_GT(refused, 400);
}

TEST(LoadFolder, RefusesAFolderThatIsMissingOrHasNoTables) {
  const Folder empty;
  EXPECT_THAT(problems_from([&] { load_folder(empty / "no", {}); }),
              ElementsAre(HasSubstr("No such file")));
  EXPECT_THAT(problems_of({}), ElementsAre(HasSubstr("has no tables")));
}

TEST(InlineTables, ReplaceWholeTablesAndDropRowsThatLoseAReference) {
  const Bundle bundle = with_inline_tables(*load_folder(sample_folder, {}).bundle, R"({
    "ticks": 5,
    "skills": [{"id": 1, "kind": "melee", "cooldown_s": 0.5, "buff": 1, "hits": ["self"]},
               {"id": 7, "kind": "target", "cooldown_ticks": 4, "line_of_sight": true}]})"_json,
                                           "a.json");
  EXPECT_THAT(bundle.skills, ElementsAre(Key(1), Key(7)));
  EXPECT_EQ(bundle.skills.at(1).cooldown, Duration::of_ms(500));
  EXPECT_FALSE(bundle.skills.at(1).hits.enemies);
  EXPECT_TRUE(bundle.skills.at(7).line_of_sight);
  EXPECT_THAT(bundle.monsters, ElementsAre(Key(1), Key(2), Key(4), Key(21), Key(22)));
  EXPECT_THAT(bundle.levels.front().skills, ElementsAre(1));
  EXPECT_FALSE(bundle.blueprints.contains("field"));
  EXPECT_TRUE(bundle.blueprints.contains("town"));
}

TEST(InlineTables, AreCheckedAsFilesAre) {
  const auto tables = R"({"buffs": 3, "skills": [{"id": 1, "kind": "melee", "damge": 1}],
                          "monsters": [{"id": 1}, {"id": 2, "skill": 5}]})"_json;
  EXPECT_THAT(problems_from([&] { with_inline_tables({}, tables, "a.json"); }),
              ElementsAre(StartsWith("a.json: buffs: must be a list"),
                          StartsWith(R"(a.json: skills[0]: unknown column "damge")"),
                          "a.json: monsters[1]: skill: 5 is not an id in skills.csv"));
}

}  // namespace
}  // namespace troupe::content

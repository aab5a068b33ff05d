#include <gmock/gmock.h>

#include "cli/in_process.hpp"
#include "content/folder.hpp"

namespace troupe::cli {
namespace {

using testing::HasSubstr;

class Template : public testing::TestWithParam<std::string> {};

TEST_P(Template, PassesItsChecksAndItsOwnTests) {
  const content::Folder game;
  ASSERT_EQ(run_in_process({"init", game.path(), "--template", GetParam()}).exit_code, 0);
  EXPECT_TRUE(exists(game.path() / "types/troupe.lua"));
  EXPECT_THAT(read_file(game / "troupe.ini"), HasSubstr("page = page"));
  const Printed checked = run_in_process({"check", game / "content"}, built_in_kinds());
  EXPECT_EQ(checked.exit_code, 0);
  EXPECT_EQ(checked.err, "");

  std::vector<std::string> simulate{"simulate"};
  for (const auto& file : std::filesystem::directory_iterator(game / "tests")) {
    simulate.push_back(file.path());
  }
  const Printed tested = run_in_process(simulate, built_in_kinds());
  EXPECT_EQ(tested.exit_code, 0) << tested.err;
}

INSTANTIATE_TEST_SUITE_P(Init, Template, testing::Values("cards", "shooter"),
                         [](const auto& test) { return test.param; });

TEST(Init, TheSampleTemplateLacksOnlyTheBenchmarkRooms) {
  const content::Folder games;
  run_in_process({"init", games / "plain"});
  run_in_process({"init", games / "sample", "--template", "sample"});
  const content::LoadedContent whole = content::load_folder(content::sample_folder, {});
  EXPECT_EQ(content::load_folder(games / "plain/content", {}).archive, whole.archive);

  const content::LoadedContent sample = content::load_folder(games / "sample/content", {});
  EXPECT_THAT(std::string(text_of(sample.archive)), testing::Not(HasSubstr("bench-")));
  for (const auto& [name, room] : whole.bundle->blueprints) {
    EXPECT_NE(sample.bundle->blueprints.contains(name), name.starts_with("bench-")) << name;
  }
  EXPECT_EQ(sample.bundle->skills.size(), whole.bundle->skills.size() - 3);
  EXPECT_EQ(sample.bundle->monsters.size(), whole.bundle->monsters.size() - 1);
}

TEST(Init, SuggestsADataFolderOfTheGamesOwn) {
  const content::Folder game;
  EXPECT_THAT(run_in_process({"init", game.path(), "--template", "cards"}).err,
              HasSubstr(" --data " + (game.path() / "data").string() + " "));
}

TEST(Init, ListsTheTemplatesAndOverwritesNothing) {
  const content::Folder game(content::FileTexts{{"troupe.ini", "mine"}});
  const Printed unknown = run_in_process({"init", game.path(), "--template", "../content"});
  EXPECT_EQ(unknown.exit_code, 2);
  EXPECT_THAT(unknown.err, HasSubstr("cards, sample, shooter"));
  EXPECT_THAT(run_in_process({"init", game.path(), "--template", "cards"}).err,
              HasSubstr("troupe.ini is already there"));
  EXPECT_EQ(read_file(game / "troupe.ini"), "mine");
  EXPECT_FALSE(exists(game.path() / "content"));
}

TEST(Serve, RefusesAPageFolderThatHoldsTheSecrets) {
  const content::Folder game(content::FileTexts{{"index.html", ""}});
  const Printed printed = run_in_process({"serve", "--page", game.path(), "--data", game / "data"});
  EXPECT_EQ(printed.exit_code, 2);
  EXPECT_THAT(printed.err, HasSubstr("--data is inside --page"));
}

}  // namespace
}  // namespace troupe::cli

#include <gmock/gmock.h>

#include "cli/in_process.hpp"
#include "content/folder.hpp"

namespace troupe::cli {
namespace {

using testing::HasSubstr;

TEST(Init, TheSampleTemplateLacksOnlyTheBenchmarkRooms) {
  const content::Folder games;
  run_in_process({"init", games / "plain"});
  run_in_process({"init", games / "sample", "--template", "sample"});
  const content::Loaded whole = content::load_folder(content::sample_folder, {});
  EXPECT_EQ(content::load_folder(games / "plain/content", {}).archive, whole.archive);

  const content::Loaded sample = content::load_folder(games / "sample/content", {});
  EXPECT_THAT(std::string(text_of(sample.archive)), testing::Not(HasSubstr("bench-")));
  for (const auto& [name, room] : whole.bundle->blueprints) {
    EXPECT_NE(sample.bundle->blueprints.contains(name), name.starts_with("bench-")) << name;
  }
  EXPECT_EQ(sample.bundle->skills.size(), whole.bundle->skills.size() - 3);
  EXPECT_EQ(sample.bundle->monsters.size(), whole.bundle->monsters.size() - 1);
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

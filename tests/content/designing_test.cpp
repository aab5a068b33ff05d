#include <gmock/gmock.h>

#include <regex>

#include "content/folder.hpp"

namespace troupe::content {
namespace {

TEST(DesigningPage, ItsFilesMakeTheCaveThatItDescribes) {
  const Folder folder;
  copy(sample_folder, folder.path(), std::filesystem::copy_options::recursive);
  const std::string page = read_file(TROUPE_SOURCE_DIR "/docs/game/designing.md");
  const std::regex step("(Add to|Save as) `my-game/([^`]+)`:\n\n```\\w+\n([^`]+)```");
  for (std::sregex_iterator found(page.begin(), page.end(), step), end; found != end; ++found) {
    const std::string file = folder / found->str(2);
    write_file(file, (found->str(1) == "Add to" ? read_file(file) : "") + found->str(3));
  }

  const SharedBundle bundle = load_folder(folder.path(), {}).bundle;
  const MonsterGroup& bats = bundle->blueprints.at("cave").world.monsters.at(0);
  EXPECT_EQ(bundle->monsters.at(bats.monster).name, "Bat");
  EXPECT_EQ(bats.count, 3);
  const WorldLayout& town = bundle->blueprints.at("town").world;
  EXPECT_EQ(town.portals.back().destination, "cave");
  EXPECT_TRUE(town.portals.back().area.contains({town.spawn.cell.x, town.spawn.cell.y + 2}));
}

}  // namespace
}  // namespace troupe::content

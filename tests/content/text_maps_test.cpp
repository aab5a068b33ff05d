#include "content/maps/text_maps.hpp"

#include <gmock/gmock.h>

#include "content/folder.hpp"

namespace troupe::content {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(TextGrid, ListsRowsFromTheHighestY) {
  const auto map = read_text_grid("a.txt", "\ufeff-1\r\n1\r\n4\r\n5\r\n100 \r\n001\r\n\r\n").walls;
  EXPECT_EQ(map->bounds(), (grid::Area{{-1, 4}, {1, 5}}));
  EXPECT_TRUE(map->is_wall({-1, 5}));
  EXPECT_EQ(picture_of(*map), "#../..#");
}

TEST(TextGrid, ReportsEveryBadRow) {
  EXPECT_THAT(problems_from([] { read_text_grid("a.txt", "0\n2\n0\n2\n00\n0x0\n"); }),
              ElementsAre("a.txt:5: the row has 2 cells, not 3",
                          R"(a.txt:6: column 2: "x" is neither 0 nor 1)", HasSubstr("fewer rows")));
}

TEST(TextGrid, RefusesBoundsPastTheLimits) {
  const std::map<std::string, std::string> causes{
      {"0\n4096\n0\n0\n", "4097 x 1 cells is past the limit of 4096 x 4096"},
      {"-1000000000\n1000000000\n0\n0\n", "past the limit"},
      {"90000\n90000\n0\n0\n0\n", "more than 30000 from 0 0"},
      {"1\n0\n0\n0\n", "no cells"},
      {"0\nwide\n", R"(a.txt:2: max x: "wide" is not a number)"},
      {"0\n0\n", "min y: the file ends before this line"},
      {"0\n0\n0\n0\n0\n0\n", "more rows"},
  };
  for (const auto& entry : causes) {
    EXPECT_THAT(problems_from([&] { read_text_grid("a.txt", entry.first); }),
                ElementsAre(HasSubstr(entry.second)));
  }
}

TEST(MovingAi, YIsMinusTheRow) {
  const auto map = read_moving_ai("a.map", "type octile\nheight 2\nwidth 4\nmap\n.GS@\nTWO.").walls;
  EXPECT_EQ(map->bounds(), (grid::Area{{0, -1}, {3, 0}}));
  EXPECT_EQ(picture_of(*map), "...#/###.");
  EXPECT_THAT(problems_from([] { read_moving_ai("a.map", "height 2\n"); }),
              ElementsAre(HasSubstr("should be type, height, width or map")));
}

}  // namespace
}  // namespace troupe::content

#include <gmock/gmock.h>

#include "content/tiled_files.hpp"
#include "troupe/core.hpp"
#include "troupe/grid.hpp"

namespace troupe::content {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using Pictures = std::vector<std::pair<std::string, std::string>>;

constexpr std::uint32_t flip_x = 0x8000'0000;
constexpr std::uint32_t flip_y = 0x4000'0000;
constexpr std::uint32_t flip_diagonal = 0x2000'0000;

std::string property(const std::string& name, const std::string& value) {
  return fmt::format(R"(<properties><property name="{}" value="{}"/></properties>)", name, value);
}

std::string shapes(const std::string& objects) {
  return "<objectgroup>" + objects + "</objectgroup>";
}

std::string polyline(const std::string& points) {
  return fmt::format(R"(<object id="7" name="hedge"><polyline points="{}"/></object>)", points);
}

// A tileset whose first tile is 30 x 20 pixels.
std::string barn_tiles(const std::string& tile, const std::string& attributes = "",
                       const std::string& children = "") {
  return fmt::format(
      R"(<tileset firstgid="1" tilewidth="30" tileheight="20" {}>{}<tile id="0">{}</tile></tileset>)",
      attributes, children, tile);
}

// It blocks the left two cells of the tile's top row.
const std::string loft = shapes(R"(<object width="20" height="10"/>)");

// A 4 x 4 map with one tile in a layer, in the second column of the third row.
std::string map_with_tile(const std::string& tileset, std::uint32_t gid = 1,
                          const std::string& layer_attributes = "") {
  return tmx(fmt::format(R"({}<layer {}><data encoding="csv">0,0,0,0, 0,0,0,0, 0,{},0,0, 0,0,0,0
                            </data></layer>)",
                         tileset, layer_attributes, gid),
             4, 4);
}

std::string map_with_objects(const std::string& tileset, const std::string& objects) {
  return tmx(tileset + "<objectgroup>" + objects + "</objectgroup>", 4, 4);
}

void expect_pictures(const Pictures& pictures) {
  for (const auto& [map, picture] : pictures) {
    const MapFile file = tiled(map);
    EXPECT_EQ(picture_of(*file.walls), picture) << map;
    EXPECT_THAT(file.notes.lines(), IsEmpty()) << map;
  }
}

TEST(TiledWalls, APolylineBlocksTheCellsThatItEnters) {
  expect_pictures(
      {{wall_objects(polyline("25,0 25,40")), "..#./..#./..#./..#."},
       {wall_objects(polyline("10,12 30,12")), "..../.##./..../...."},
       {wall_objects(polyline("0,0 40,40")), "#.../.#../..#./...#"},
       {wall_objects(polyline("35,5 5,18")), "..##/###./..../...."},
       {wall_objects(polyline("5,5 35,5 35,35 5,35")), "####/...#/...#/####"},
       {wall_objects(polyline("-9999,15 9999,15")), "..../####/..../...."},
       {wall_objects(polyline("0,0 0,15 20,15")), "..../##../..../...."},
       {wall_objects(R"(<object x="15" rotation="90"><polyline points="0,0 20,0"/></object>)"),
        ".#../.#../..../...."},
       {map_with_objects("", polyline("25,0 25,40")), "..../..../..../...."},
       {tmj(R"("layers":[{"objects":[{"type":"collision","x":15,
               "polyline":[{"x":0,"y":0},{"x":0,"y":20}]}]}])"),
        ".#./.#."}});
}

TEST(TiledWalls, NoPathCrossesAPolylineThatIsNotNamed) {
  Random random{1};
  grid::PathFinder finder;
  int checked = 0;
  for (int round = 0; round < 300; ++round) {
    std::string points;
    for (const int y : {0, 15, 20, 40})
      points += fmt::format("{},{} ", 10 + 5 * random.below(5), y);
    const MapFile file = tiled(wall_objects(polyline(points)));
    if (!file.notes.lines().empty()) continue;
    ++checked;
    EXPECT_FALSE(finder.find(*file.walls, {0, 0}, {3, 0})) << points;
  }
  EXPECT_GT(checked, 150);
}

TEST(TiledWalls, EachPolylineThatRunsBetweenCellsIsNamed) {
  const MapFile file = tiled(wall_objects(
      polyline("20,0 20,40") + "\n" +
      R"(<object id="8"><polyline points="5,5 5,20 40,20"/></object>)" + "\n" +
      R"(<object id="9" x="30" rotation="90"><polyline points="0,0 40,0"/></object>)"));
  EXPECT_EQ(picture_of(*file.walls), "#.../#.../..../....");
  EXPECT_THAT(
      file.notes.lines(),
      ElementsAre(
          HasSubstr(R"(a.tmx:1: polyline 7 "hedge" in layer "Blocking" runs between cells)"),
          HasSubstr(R"(a.tmx:2: polyline 8 in layer "Blocking" runs between cells)"),
          HasSubstr(R"(a.tmx:3: polyline 9 in layer "Blocking" runs between cells)")));
}

TEST(TiledWalls, WhateverElseIsMarkedAndBlocksNothingIsNamed) {
  const Pictures notes{
      {wall_objects(R"(<object id="3" x="18" width="4" height="40"/>)"),
       R"(object 3 in layer "Blocking" covers the centre of no cell)"},
      {wall_objects(R"(<object x="15" y="15"><point/></object>)"), "covers the centre of no cell"},
      {wall_objects(polyline("95,0 95,40")), "covers the centre of no cell on the map"},
      {tmx(R"(<imagelayer name="Collision mask"/>)"), R"("Collision mask" is an image)"},
      {tmj(R"("layers":[{"type":"imagelayer","class":"collision"}])"), "is an image"},
      {map_with_tile(barn_tiles(property("solid", "ture"))),
       R"(solid: "ture" is neither true nor false)"},
      {map_with_tile(barn_tiles(shapes(polyline("10,0 10,20")))),
       R"(a polyline of tile 1 in layer "" runs between cells)"}};
  for (const auto& [map, note] : notes) {
    EXPECT_THAT(tiled(map).notes.lines(), ElementsAre(HasSubstr(note))) << map;
  }
}

TEST(TiledWalls, TheClassOrPropertyOfALayerOrGroupMarksAllInIt) {
  const std::string data = R"(<data encoding="csv">1,1,0,0,0,0</data>)";
  const std::string box = R"(<object width="20" height="10"/>)";
  const std::string solid = property("Solid", "true");
  const std::vector<std::string> maps{
      tmx(R"(<layer class="Collision">)" + data + "</layer>"),
      tmx("<layer>" + solid + data + "</layer>"),
      tmx(R"(<group class="blocking"><layer>)" + data + "</layer></group>"),
      tmx("<group>" + solid + "<group><objectgroup>" + box + "</objectgroup></group></group>"),
      tmx(R"(<objectgroup class="collision">)" + box + "</objectgroup>"),
      tmx(R"(<objectgroup><object width="20" height="10">)" + solid + "</object></objectgroup>"),
      tmj(R"("layers":[{"type":"tilelayer","class":"Collision","data":[1,1,0,0,0,0]}])"),
      tmj(R"("layers":[{"properties":[{"name":"collides","type":"bool","value":true}],
                          "layers":[{"data":[1,1,0,0,0,0]}]}])")};
  for (const std::string& map : maps) EXPECT_EQ(walls_of(map), "##./...") << map;
}

TEST(TiledWalls, TheClassOfATileOrTheMarkOfItsTilesetMakesWalls) {
  const std::string layer = R"(<layer><data encoding="csv">1,2,0,0,0,0</data></layer>)";
  const std::string open = R"(<tile id="1">)" + property("solid", "false") + "</tile></tileset>";
  const std::vector<std::string> maps{
      tmx(R"(<tileset firstgid="1"><tile id="0" type="Collision"/></tileset>)" + layer),
      tmx(R"(<tileset firstgid="1"><tile id="0" class="blocking"/></tileset>)" + layer),
      tmx(R"(<tileset firstgid="1" class="collision">)" + open + layer),
      tmx(R"(<tileset firstgid="1">)" + property("solid", "true") + open + layer),
      tmj(R"("tilesets":[{"firstgid":1,"tiles":[{"id":0,"type":"Collision"}]}],
               "layers":[{"data":[1,2,0,0,0,0]}])")};
  for (const std::string& map : maps) EXPECT_EQ(walls_of(map), "#../...") << map;
}

TEST(TiledWalls, ANegationOrAFalsePropertyUndoesAMark) {
  const auto in_wall_group = [](const std::string& attributes, const std::string& inside = "") {
    return tmx(fmt::format(
        R"(<group name="collision"><layer {}>{}<data encoding="csv">1,0,0,0,0,0</data></layer></group>)",
        attributes, inside));
  };
  expect_pictures({{in_wall_group(R"(class="NoCollision")"), ".../..."},
                   {in_wall_group(R"x(name="Grass (non-blocking)")x"), ".../..."},
                   {in_wall_group(R"(name="GrassNoCollision")"), ".../..."},
                   {in_wall_group(R"(name="Casino collision")"), "#../..."},
                   {in_wall_group(R"(name="CASINO_COLLISION")"), "#../..."},
                   {in_wall_group("", property("collides", "false")), ".../..."},
                   {wall_objects(R"(<object width="10" height="10">)" + property("solid", "false") +
                                 "</object>"),
                    "..../..../..../...."}});
}

TEST(TiledWalls, ALargeTileBlocksItsShapesOrElseAllOfItself) {
  const std::string solid = property("solid", "true");
  expect_pictures(
      {{map_with_tile(barn_tiles(loft)), "..../.##./..../...."},
       {map_with_tile(barn_tiles(solid + loft)), "..../.##./..../...."},
       {map_with_tile(barn_tiles(solid)), "..../.###/.###/...."},
       {map_with_tile(barn_tiles(loft), 1, R"(name="collision")"), "..../.###/.###/...."},
       {map_with_tile(barn_tiles("")), "..../..../..../...."},
       {map_with_tile(barn_tiles(shapes(R"(<object x="11" y="16" width="3" height="4"/>
                                           <object x="5" y="5"><point/></object>)"))),
        "..../..../..#./...."},
       {map_with_tile(barn_tiles(shapes(R"(<object y="17" width="30" height="3"/>)"))),
        "..../..../.###/...."},
       {map_with_tile(barn_tiles(shapes(polyline("0,5 25,5 25,20")))), "..../.###/...#/...."},
       {map_with_tile(barn_tiles(R"(<image width="10" height="30"/>)" + solid)),
        ".#../.#../.#../...."},
       {tmj(R"("tilesets":[{"firstgid":1,"tilewidth":90,"tileheight":90,"tiles":[
               {"id":0,"imagewidth":90,"imageheight":20,"x":40,"y":0,"width":20,"height":20,
                "objectgroup":{"objects":[{"x":10,"width":10,"height":20}]}}]}],
               "layers":[{"data":[0,0,0,1,0,0]}])"),
        ".#./.#."}});
}

TEST(TiledWalls, ATileInALayerIsFlippedShiftedAndFittedAsItIsDrawn) {
  const std::string up_left = R"(<tileoffset x="-10" y="-10"/>)";
  expect_pictures(
      {{map_with_tile(barn_tiles(loft), 1 | flip_x), "..../..##/..../...."},
       {map_with_tile(barn_tiles(loft), 1 | flip_y), "..../..../.##./...."},
       {map_with_tile(barn_tiles(loft), 1 | flip_diagonal), ".#../.#../..../...."},
       {map_with_tile(barn_tiles(loft), 1 | flip_diagonal | flip_x), "..#./..#./..../...."},
       {map_with_tile(barn_tiles(loft), 1 | flip_diagonal | flip_y), "..../.#../.#../...."},
       {map_with_tile(barn_tiles(loft, "", up_left)), "##../..../..../...."},
       {map_with_tile(barn_tiles(loft), 1, R"(offsetx="-9" offsety="21")"), "..../..../..../##.."},
       {map_with_tile(barn_tiles(loft, R"(tilerendersize="grid")")), "..../..../.#../...."},
       {map_with_tile(R"(<tileset firstgid="1" class="collision">)" + up_left + "</tileset>"),
        "..../#.../..../...."}});
}

TEST(TiledWalls, ACollidingTileObjectBlocksWhereItIsDrawn) {
  const auto barn = [](const std::string& attributes, std::uint32_t gid = 1,
                       const std::string& tileset = barn_tiles(loft)) {
    return map_with_objects(tileset, fmt::format(R"(<object gid="{}" {}/>)", gid, attributes));
  };
  const std::string round = shapes(R"(<object width="30" height="20"><ellipse/></object>)");
  expect_pictures({{barn(R"(x="10" y="30")"), "..../.##./..../...."},
                   {barn(R"(x="10" y="30" class="farm")"), "..../.##./..../...."},
                   {barn(R"(x="10" y="30")", 1 | flip_x | flip_y), "..../..../..##/...."},
                   {barn(R"(x="0" y="40" width="15" height="40")"), "#.../#.../..../...."},
                   {barn(R"(x="10" y="10" rotation="90")"), "..../..#./..#./...."},
                   {barn(R"(x="25" y="20")", 1, barn_tiles(loft, R"(objectalignment="center")")),
                    "..../.##./..../...."},
                   {barn(R"(x="0" y="40" width="30" height="40")", 1,
                         barn_tiles(loft, R"(fillmode="preserve-aspect-fit")")),
                    "..../##../..../...."},
                   {barn(R"(x="0" y="40" width="30" height="40")", 1,
                         barn_tiles(loft, "", R"(<tileoffset x="10" y="10"/>)")),
                    "..../..../.##./.##."},
                   {barn(R"(x="0" y="40" width="40" height="40")", 1, barn_tiles(round)),
                    ".##./####/####/.##."},
                   {barn(R"(x="10" y="30")", 1, barn_tiles(property("collides", "true"))),
                    "..../.###/.###/...."},
                   {barn(R"(x="11" y="24" width="3" height="3")"), "..../..../.#../...."},
                   {barn(R"(x="10" y="30")", 1, barn_tiles("")), "..../..../..../...."},
                   {tmj(R"("tilesets":[{"firstgid":1,"tilewidth":10,"tileheight":10,"tiles":[
               {"id":0,"properties":[{"name":"collides","value":true}]}]}],
               "layers":[{"objects":[{"gid":1,"x":10,"y":10,"width":10,"height":10}]}])"),
                    ".#./..."}});
}

TEST(TiledWalls, MarkersAndObjectsThatSaySoDoNotCollideWithTheirTile) {
  const std::string objects = R"(<object gid="1" y="20" class="portal"/><object gid="1" y="40">)" +
                              property("collides", "false") + "</object>";
  EXPECT_EQ(walls_of(map_with_objects(barn_tiles(loft), objects)), "..../..../..../....");
}

TEST(TiledWalls, ALayerOfHugeTilesIsRefused) {
  const std::string map =
      tmx(fmt::format(R"(<tileset firstgid="1" tilewidth="9000" tileheight="9000"/>
                         <layer name="collision" width="999" height="1">
                         <data encoding="csv">{}</data></layer>)",
                      fmt::join(std::vector(999, 1), ",")),
          1000, 1000);
  EXPECT_THAT(problems_from([&] { tiled(map); }),
              ElementsAre(AllOf(HasSubstr("a.tmx:2"), HasSubstr("cells in all"))));
}

}  // namespace
}  // namespace troupe::content

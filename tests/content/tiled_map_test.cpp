#include <fmt/format.h>
#include <gmock/gmock.h>

#include "content/tiled_files.hpp"

namespace troupe::content {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

std::string collision_data(const std::string& compression, const std::string& base64) {
  return tmx(fmt::format(
      R"(<layer name="collision"><data encoding="base64" compression="{}"> {} </data></layer>)",
      compression, base64));
}

// Each holds 1, 0, 0, 0, then 0 and 2 with flags set.
TEST(Tiled, ReadsEveryEncodingOfLayerData) {
  const std::map<std::string, std::string> packed{
      {"", "AQAAAAAAAAAAAAAAAAAAAAAAAIACAADw"},
      {"zlib", "eJxjZMAADUwMDB8AA6gBdA=="},
      {"gzip", "H4sIAAAAAAACA2NkwAANTAwMHwACJbaEGAAAAA=="},
      {"zstd", "KLUv/SAYbQAAOAEAgAIAAPABADPAAg=="}};
  std::vector<std::string> maps{
      tmx(R"(<layer name="collision"><data encoding="csv">1,0,0,
             0,2147483648,4026531842</data></layer>)"),
      tmx(R"(<layer name="My COLLISIONS" visible="0"><data><tile gid="1"/><tile/><tile/><tile/>
             <tile gid="2147483648"/><tile gid="4026531842"/></data></layer>)"),
      tmj(R"("layers":[{"data":[1,0,0,0,2147483648,4026531842],"name":"blocking"}])")};
  for (const auto& [compression, base64] : packed) {
    maps.push_back(collision_data(compression, base64));
    maps.push_back(tmj(fmt::format(
        R"("layers":[{{"name":"collision","encoding":"base64","compression":"{}","data":"{}"}}])",
        compression, base64)));
  }
  for (const std::string& map : maps) EXPECT_EQ(walls_of(map), "#../..#") << map;
}

// In each, tile 0 is solid, 1 has a shape, 2 has a shape and is not solid, and 3 is solid.
const FileTexts tileset_forms{{"sets/t.tsx", R"(<tileset tilewidth="10" tileheight="10">
      <tile id="0"><properties><property name="blocked" value="false"/>
        <property name="Solid" type="bool" value="true"/></properties></tile>
      <tile id="1"><objectgroup><object width="1" height="1"/></objectgroup></tile>
      <tile id="2"><properties><property name="collides" value="false"/></properties>
        <objectgroup><object/></objectgroup></tile>
      <tile id="3"><properties><property name="collision" value="true"/></properties></tile></tileset>)"},
                              {"sets/t.tsj", R"({"tilewidth":10,"tiles":[
      {"id":0,"properties":[{"name":"solid","value":true}]},
      {"id":1,"objectgroup":{"objects":[{}]}},
      {"id":2,"objectgroup":{"objects":[{}]},"properties":[{"name":"collides","value":false}]},
      {"id":3,"properties":[{"name":"solid","value":true}]}]})"},
                              {"sets/old.json", R"({"tilewidth":10,
      "tileproperties":{"0":{"solid":"true"},"2":{"collides":false},"3":{"solid":true}},
      "tiles":{"1":{"objectgroup":{"objects":[{}]}},"2":{"objectgroup":{"objects":[{}]}}}})"}};

TEST(Tiled, TilesAreWallsByPropertyOrElseByShape) {
  for (const auto& [file, text] : tileset_forms) {
    // Tile 8 is the first of the other tileset, though the external one describes a fourth tile.
    const std::string xml = R"(<tileset firstgid="8"/><tileset firstgid="5" source=")" + file +
                            R"("/><layer><data encoding="csv">5,1073741830,7,8,1,0</data></layer>)";
    const std::string json = R"("layers":[{"data":[5,1073741830,7,8,1,0]}],"tilesets":[)"
                             R"({"firstgid":8},{"firstgid":5,"source":")" +
                             file + R"("}])";
    EXPECT_EQ(walls_of(tmx(xml), tileset_forms), "##./...") << file;
    EXPECT_EQ(walls_of(tmj(json), tileset_forms), "##./...") << file;
  }
}

TEST(Tiled, ObjectsAreWallsWhereTheyCoverACellsCentre) {
  const std::map<std::string, std::string> pictures{
      {R"(<object x="6" y="4" width="20" height="10"/>)", ".##./..../..../...."},
      {R"(<object x="-99" y="30" width="999" height="999"/>)", "..../..../..../####"},
      {R"(<object x="20" y="10" width="30" height="10" rotation="90"/>)", "..../.#../.#../.#.."},
      {R"(<object width="40" height="40"><ellipse/></object>)", ".##./####/####/.##."},
      {R"(<object x="30" width="40" height="10" rotation="90"><capsule/></object>)",
       "..#./..#./..#./..#."},
      {R"(<object y="40"><polygon points="0,0 0,-42 42,0"/></object>)", "#.../##../###./####"},
      {R"(<object><polyline points="0,0 40,0 40,40"/></object>)", "..../..../..../...."},
      {R"(<object x="15" y="15"><point/></object>)", "..../..../..../...."},
      {R"(<object gid="1" x="10" y="30" width="10" height="20"/>)", "..../.#../.#../...."}};
  for (const auto& [object, picture] : pictures) {
    EXPECT_EQ(walls_of(wall_objects(object, R"(<tileset firstgid="1"/>)")), picture) << object;
  }
  EXPECT_EQ(walls_of(tmj(R"("layers":[{"objects":[{"type":"CollisionBox","width":10,"height":10},
      {"class":"blocking","x":20,"polygon":[{"x":0,"y":0},{"x":20,"y":0},{"x":0,"y":30}]},
      {"class":"tree","x":10,"width":10,"height":10}]}])")),
            "#.#/..#");
}

TEST(Tiled, GroupsPassOnTheirOffsetsAndNames) {
  const MapFile file = tiled(tmx(R"(<group name="collision" offsetx="10"><group offsety="10">
      <layer name="a"><data encoding="csv">1,0,1,0,0,0</data></layer>
      <objectgroup name="b" offsetx="10" offsety="-10"><object width="10" height="10"/></objectgroup>
      </group></group>)"));
  EXPECT_EQ(picture_of(*file.walls), "..#/.#.");
  EXPECT_THAT(file.wall_rules, ElementsAre(Pair(R"(every tile of layer "a")", 1),
                                           Pair(R"(objects in layer "b")", 1)));
}

TEST(Tiled, AnInfiniteMapEndsWhereItsChunksDo) {
  const MapFile file = tiled(tmj(R"("infinite":true,"layers":[{"name":"collision","chunks":[
      {"x":-2,"y":-1,"width":2,"height":1,"data":[1,0]},
      {"x":0,"y":0,"width":2,"height":1,"data":[0,1]}]}])"));
  EXPECT_EQ(file.walls->bounds(), (grid::Area{{-2, 0}, {1, 1}}));
  EXPECT_EQ(picture_of(*file.walls), "#.../...#");
}

TEST(Tiled, ATemplatesTileCountsInItsOwnTileset) {
  const FileTexts beside{
      {"t/rock.tx", R"(<template><tileset firstgid="1" source="rocks.tsx"/>
                       <object gid="2" width="10" height="10"/></template>)"},
      {"t/rock.tj", R"({"tileset":{"firstgid":1,"source":"rocks.tsx"},"object":{"gid":2}})"},
      {"t/rocks.tsx",
       R"(<tileset tilewidth="10" tileheight="10"><tile id="1" type="collision"/></tileset>)"}};
  EXPECT_EQ(walls_of(tmx(R"(<tileset firstgid="1"/><objectgroup>
      <object template="t/rock.tx" x="0" y="10" width="20"/>
      <object template="t/rock.tj" x="20" y="20"/>
      <object template="t/rock.tx" x="0" y="20" gid="2"/>
      <object template="t/rock.tx" x="10" y="20" class="moss"/></objectgroup>)"),
                     beside),
            "##./..#");
}

TEST(Tiled, TheNamesOfWallsAreSettings) {
  const std::string map = tmx(R"(<tileset firstgid="1"><tile id="1"><properties>
      <property name="hard" value="true"/></properties></tile></tileset>
      <layer name="collision"><data encoding="csv">1,2,0,0,0,0</data></layer>
      <layer name="Fences"><data encoding="csv">0,0,0,0,0,1</data></layer>)");
  EXPECT_EQ(
      walls_of(map, {{"settings.csv", "setting,value\nwall_words,Fence\nwall_properties,hard"}}),
      ".#./..#");
}

TEST(Tiled, RefusesWithTheCause) {
  const auto repeated = [](const std::string& text, int times) {
    return fmt::to_string(fmt::join(std::vector(times, text), ""));
  };
  const std::string tiny_layer = R"(<layer><data encoding="csv">0</data></layer>)";
  const std::map<std::string, std::string> causes{
      {R"(<map orientation="isometric"/>)", R"(orientation: "isometric" is not supported)"},
      {R"({"name":"a package"})", "not a Tiled map"},
      {"<map>\n<layer>", "a.tmx:2: bad XML"},
      {"{\n\"layers\":[}", "a.tmj:2: bad JSON"},
      {"// A comment\n{}", "a.tmj:1: bad JSON: the file must begin with {"},
      {tmx(R"(<tileset firstgid="1" source="gone.tsx"/>)"), "gone.tsx\": No such file"},
      {tmx(R"(<objectgroup><object x="far"/></objectgroup>)"), R"(x: "far" is not a number)"},
      {tmx(tiny_layer), "has 1 tiles for 6 cells"},
      {tmj(R"("layers":[{"data":[0,0,0,0,0,-1]}])"), R"("-1" is not a tile id)"},
      {collision_data("", "?!"), "not base64"},
      {collision_data("zlib", "AAAA"), "damaged"},
      {collision_data("lzma", "AAAA"), "not gzip, zlib or zstd"},
      {collision_data("zlib", "eJztwTEBAAAAwqD1T20MH6AAAACAtwEPoAAB"),
       "more tiles than its 6 cells"},
      {collision_data("zstd", "KLUv/aCAGgYAVAAAEAAAAQD7/znAAgIAEAACABAAA9QAAA=="),
       "more tiles than its 6 cells"},
      {tmx("", 4097, 1), "past the limit of 4096 x 4096"},
      {tmx(R"(<layer width="9999" height="9999"><data encoding="csv">0</data></layer>)"),
       "past the limit"},
      {tmx(repeated(tiny_layer, 33), 4096, 4096), "cells in all"},
      {tmx(repeated("<group>", 200) + repeated("</group>", 200)), "nest more than 100 deep"}};
  for (const auto& entry : causes) {
    EXPECT_THAT(problems_from([&] { tiled(entry.first); }), ElementsAre(HasSubstr(entry.second)));
  }
}

}  // namespace
}  // namespace troupe::content

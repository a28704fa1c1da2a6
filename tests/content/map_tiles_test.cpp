#include "content/map_loading.hpp"

namespace phalanx::content {
namespace {

class MapTiles : public MapLoading {
 protected:
  /// Writes two.tmx, of 2 by 2 cells, whose tile 2 is a wall. The layer is on line 3.
  static void write_two(const std::string& data, const std::string& layer = "Ground") {
    write("two.tmx",
          "<map orientation='orthogonal' width='2' height='2' tilewidth='8' tileheight='8'>\n"
          "<tileset firstgid='1'><tile id='1' type='wall'/></tileset>\n<layer name='" +
              layer + "' width='2' height='2'>" + data + "</layer></map>");
  }
};

TEST_F(MapTiles, AClassAPropertyOrAHiddenLayersNameGivesTheTerrainInBothFormats) {
  for (const char* file : {"arena.tmx", "arena.tmj"}) {
    write_with_map(file);
    EXPECT_THAT(rows_in("main.toml"), ElementsAre("#.m.", "..m.", ".≈.#")) << file;
    EXPECT_THAT(said_of("main.toml"), IsEmpty()) << file;
  }
}

TEST_F(MapTiles, EveryFormatAndLineEndGivesTheSameRules) {
  write_with_map("arena.tmx");
  const Scenario first = load_main();
  edit("arena.tmx", "tiles.tsx", ".\\tiles.tsj");
  edit("arena.tmx", "guard.tx", "guard.tj");
  edit("arena.tmx", "?>\n", "?>\r\n<!DOCTYPE map SYSTEM 'map.dtd'>\r\n");
  write("saved.xml", "\xEF\xBB\xBF" + read("arena.tmx"));
  write("saved.json", read("arena.tmj"));
  for (const char* file : {"arena.tmj", "saved.xml", "saved.json"}) {
    write_with_map(file);
    EXPECT_EQ(load_main().rules->encoded, first.rules->encoded) << file;
    EXPECT_EQ(spawns_of(load_main()), spawns_of(first)) << file;
  }
}

TEST_F(MapTiles, EveryEncodingIsReadAndFlipsAreIgnored) {
  for (const char* data :
       {"<data encoding='csv'>2,0,\n0,2684354562</data>",
        "<data><tile gid='2'/><tile/><tile gid='0'/><tile gid='2684354562'/></data>",
        "<data encoding='base64'>\n  AgAAAAAAAAAAAAAAAgAAoA==\n </data>",
        "<data encoding='base64' compression='zlib'>eJxjYkAAJgaGBQAA2ACl</data>",
        "<data encoding='base64' compression='gzip'>H4sIAAAAAAACA2NiQAAmBoYFAFUFxBcQAAAA</data>",
        "<data encoding='base64' compression='zstd'>KLUv/SAQZQAAMAIAAgAAoAEAG8AC</data>"}) {
    write_two(data);
    EXPECT_THAT(rows_in("two.tmx"), ElementsAre("#.", ".#")) << data;
  }
}

TEST_F(MapTiles, DamagedDataIsRefusedAtItsLayer) {
  for (const auto& [data, cause] : std::vector<std::pair<std::string, std::string>>{
           {"<data encoding='csv'>2,0,0</data>", "has 3 tiles for its 4 cells"},
           {"<data encoding='csv'>2,0,0,-1</data>", "has '-1' where the id of a tile should be"},
           {"<data encoding='hex'>00</data>", "has the encoding 'hex'"},
           {"<data encoding='base64'>A!==</data>", "is not valid Base64"},
           {"<data encoding='base64'>AAA=</data>", "ends in the middle of a tile"},
           {"<data encoding='base64' compression='lzma'>AAAA</data>", "has the compression 'lzma'"},
           {"<data encoding='base64' compression='zstd'>AAAA</data>", "has zstd data that is damaged"},
           {"<data encoding='base64' compression='zlib'>eJztwTEBAAAAwqD1T20MH6AAAACAtwEPoAAB</data>",
            "has zlib data that is damaged, or that holds more tiles"}}) {
    write_two(data);
    EXPECT_THAT(said_of("two.tmx"), ElementsAre(StartsWith("two.tmx:3: error: layer 'Ground' " + cause)));
  }
}

TEST_F(MapTiles, TheTopLayerThatNamesATerrainCounts) {
  write_two(
      "<data encoding='csv'>2,2,2,0</data></layer>"
      "<layer name='floor' width='2' height='2'><data encoding='csv'>1,0,0,0</data></layer>"
      "<layer name='Decor' width='2' height='2'><data encoding='csv'>1,1,1,1</data>");
  EXPECT_THAT(rows_in("two.tmx"), ElementsAre(".#", "#."));
  EXPECT_THAT(said_of("two.tmx"), IsEmpty());
}

TEST_F(MapTiles, ALayersNameThatIsNearlyATerrainsIsNamedAndItsPropertySettlesIt) {
  write_two("<data encoding='csv'>1,0,0,2</data>", "Walls");
  EXPECT_THAT(said_of("two.tmx"), ElementsAre(AllOf(StartsWith("two.tmx:3: warning: layer 'Walls'"),
                                                    HasSubstr("did you mean 'wall'?"))));
  edit("two.tmx", "<data", "<properties><property name='terrain' value='wall'/></properties><data");
  EXPECT_THAT(said_of("two.tmx"), IsEmpty());
  EXPECT_THAT(rows_in("two.tmx"), ElementsAre("#.", ".#"));
  write_two("<data encoding='csv'>1,1,1,1</data>");
  EXPECT_THAT(said_of("two.tmx"), ElementsAre(HasSubstr("the whole map is floor")));
}

TEST_F(MapTiles, ATilesUnknownClassIsAnErrorUnderRulesAndATerrainOfItsOwnWithout) {
  edit("tiles.tsx", "\"mud\"", "\"mdu\"");
  write_with_map("arena.tmx");
  EXPECT_THAT(
      said_of("main.toml"),
      ElementsAre("arena.tmx:4: error: the tile in cell [2, 0] of layer 'Ground' (tile 2, at tiles.tsx:4) "
                  "names the unknown terrain 'mdu'; did you mean 'mud'?"));
  EXPECT_THAT(rows_in("arena.tmx"), ElementsAre("#.m.", "..m.", ".w.#"));
}

TEST_F(MapTiles, AnInfiniteMapIsAsLargeAsItsTilesAndKeepsItsShiftedRows) {
  // Its first row is Tiled's -1, which is shifted, so a row comes before it.
  EXPECT_THAT(rows_in("infinite.tmx"), ElementsAre("####", "#.#.", ".#.#"));
  edit("infinite.tmx", "\"odd\"", "\"even\"");
  EXPECT_THAT(rows_in("infinite.tmx"), ElementsAre("#.#.", ".#.#"));
}

TEST_F(MapTiles, HexesWhoseEvenRowsAreShiftedGetARowAboveThem) {
  write_two("<data encoding='csv'>2,0,0,0</data>");
  edit("two.tmx", "'orthogonal'", "'hexagonal' staggeraxis='y' staggerindex='even' hexsidelength='4'");
  EXPECT_THAT(rows_in("two.tmx"), ElementsAre("##", "#.", ".."));
  EXPECT_THAT(said_of("two.tmx"), ElementsAre(HasSubstr("each row's number is one more than in Tiled")));
}

TEST_F(MapTiles, AMapThatCannotBeUsedIsRefusedWithItsPlaceAndCause) {
  const std::string clean = read("arena.tmx");
  write_with_map("arena.tmx");
  for (const auto& [from, to, said] : std::vector<std::array<std::string, 3>>{
           {"orthogonal", "staggered", "2: error: the map's orientation is 'staggered'"},
           {"orthogonal", "hexagonal\" staggeraxis=\"x", "2: error: the map's hexes have flat tops"},
           {"width=\"4\"", "width=\"2049\"", "2: error: the map is too large: it is 2049 by 3 cells"},
           {"width=\"4\"", "width=\"four\"", "2: error: the 'width' of this map must be a number"},
           {"tilewidth=\"16\"", "tilewidth=\"0\"", "2: error: the map's 'tilewidth' and 'tileheight' must"},
           {"tiles.tsx", "tile.tsx", "3: error: cannot read tile.tsx: No such file or directory"},
           {"firstgid=\"1\"", "firstgid=\"2\"",
            "4: error: the tile in cell [0, 0] of layer 'Ground' has the id 1"},
           {"</layer>", "</lair>", "10: error: this is not valid XML"}}) {
    write("arena.tmx", clean);
    edit("arena.tmx", from, to);
    EXPECT_THAT(said_of("main.toml"), ElementsAre(StartsWith("arena.tmx:" + said)));
  }
  edit("arena.tmj", "\"Game\",", "\"Game\"");
  EXPECT_THAT(said_of("arena.tmj"), ElementsAre(StartsWith("arena.tmj:6: error: this is not valid JSON")));
  EXPECT_THAT(said_of("tiles.tsx"),
              ElementsAre("tiles.tsx:2: error: this is not a Tiled map, but a 'tileset'"));
}

TEST_F(MapTiles, TooManyCellsAreRefusedBeforeAnyIsDecoded) {
  std::string layers = "<data>damaged</data>";
  for (int i = 0; i < 16; ++i) layers += "</layer>\n<layer width='2048' height='2048'><data>damaged</data>";
  write_two(layers);
  EXPECT_THAT(said_of("two.tmx"),
              ElementsAre(StartsWith("two.tmx:19: error: the layers have more than 67108864 cells")));
}

TEST_F(MapTiles, NestingAndEntitiesCostNothing) {
  std::string xml;
  std::string json;
  for (int i = 0; i < 10'000; ++i) {
    xml.insert(0, "<group>").append("</group>");
    json += "{\"layers\":[";
  }
  write("deep.tmx", "<map>" + xml + "</map>");
  write("deep.tmj", json);
  for (const char* file : {"deep.tmx", "deep.tmj"})
    EXPECT_THAT(said_of(file), ElementsAre(HasSubstr("nested more than 64 deep")));
  write_two("<data encoding='csv'>&all;</data>");
  write("two.tmx", "<!DOCTYPE map [<!ENTITY all '2,2,2,2'>]>" + read("two.tmx"));
  EXPECT_THAT(said_of("two.tmx"), ElementsAre(HasSubstr("has '&all;' where")));
}

TEST_F(MapTiles, NoFileOfAMapMayLieOutsideThePack) {
  const auto said_with = [](const std::string& file) {
    write("pack/main.toml", "[map]\nfile = '" + file + "'");
    return said_of("pack/main.toml", std::filesystem::canonical("pack"));
  };
  EXPECT_THAT(
      said_with("../arena.map"),
      ElementsAre("pack/main.toml:2: error: 'file' cannot name '../arena.map', which is outside the pack"));
  const std::string start =
      "<map orientation='orthogonal' width='1' height='1' tilewidth='8' tileheight='8'>";
  write("pack/guard.tx", "<template><tileset source='../tiles.tsx'/><object/></template>");
  std::filesystem::create_symlink("../tiles.tsx", "pack/link.tsx");
  for (const char* part :
       {"<tileset source='../tiles.tsx'/>", "<tileset source='../absent.tsx'/>",
        "<tileset source='link.tsx'/>", "<objectgroup><object template='../guard.tx'/></objectgroup>",
        "<objectgroup><object template='guard.tx'/></objectgroup>"}) {
    write("pack/a.tmx", start + part + "</map>");
    EXPECT_THAT(said_with("a.tmx"), Contains(HasSubstr("which is outside the pack"))) << part;
  }
}

TEST_F(MapTiles, AMovingAiMapHasFloorAndWall) {
  EXPECT_THAT(rows_in("arena.map"), ElementsAre("#...", ".##.", "...#"));
  const std::string clean = read("arena.map");
  for (const auto& [from, to, said] : std::vector<std::array<std::string, 3>>{
           {"octile", "hex", "1: error: the map's type is 'hex'"},
           {"width 4", "width 4000", "4: error: the map is too large"},
           {".TW.", ".T?.", "6: error: cell [2, 1] is neither floor"},
           {".TW.", ".TW", "6: error: row 1 has 3 cells, but the map's 'width' is 4"},
           {"height 3", "height 4", "7: error: the map ends after 3 rows"},
           {"height 3", "height 2", "7: error: the map has more rows"}}) {
    write("arena.map", clean);
    edit("arena.map", from, to);
    EXPECT_THAT(said_of("arena.map"), ElementsAre(StartsWith("arena.map:" + said)));
  }
}

}  // namespace
}  // namespace phalanx::content

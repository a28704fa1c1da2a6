#include "tools/program.hpp"

namespace phalanx::tools {
namespace {

using MapCommand = WithProgram;

TEST_F(MapCommand, ShowPrintsABareMapFileAsJson) {
  const Finished shown = phalanx("map show --json " + in_source("tests/content/maps/arena.tmj"));
  EXPECT_EQ(shown.exit, 0);
  EXPECT_THAT(shown.err, HasSubstr("no rules define the terrain 'mud'"));
  EXPECT_EQ(shown.json()["grid"], "square");
  EXPECT_EQ(shown.json()["width"], 4);
  EXPECT_EQ(shown.json()["height"], 3);
  EXPECT_EQ(shown.json()["rows"].dump(), R"(["#.m.","..m.",".w.#"])");
  EXPECT_EQ(shown.json()["terrains"][2].dump(),
            R"({"blocks":[],"cells":2,"cost":1,"effect":null,"name":"mud","symbol":"m"})");
}

TEST_F(MapCommand, ShowDrawsHexesAlsoWhenASpawnIsInAWall) {
  write_duel("duel.toml",
             "map = { grid = 'hex', rows = ['#..', '.~.'] }\nterrain.bog = { symbol = '~', cost = 1.5 }");
  const Finished shown = phalanx("map show duel.toml");
  EXPECT_EQ(shown.exit, 2);
  EXPECT_THAT(shown.err, HasSubstr("on cell [0, 0], which is 'wall'"));
  EXPECT_THAT(shown.out, AllOf(HasSubstr("\n# . .\n . ~ .\n"), HasSubstr("~ bog: 1 cell; costs 1.5\n")));
  write_duel("open.toml");
  EXPECT_THAT(phalanx("map show open.toml").err, HasSubstr("open.toml: error: has no [map]"));
  EXPECT_THAT(phalanx("check " + in_source("tests/content/maps/arena.tmx")).err,
              HasSubstr("phalanx map show"));
}

TEST_F(MapCommand, PathsGoDiagonallyCutNoCornerAndAreComparedWithTheFile) {
  write("a.map", "type octile\nheight 3\nwidth 5\nmap\n...@.\n..@@.\n...@.\n");
  write("a.scen",
        "version 1\r\n0\tmy maps/a.map\t5\t3\t0\t0\t1\t1\t1.41421\r\n0 a.map 5 3 2 0 2 2 2.83\r\n\r\n0 a.map "
        "5 3 0 0 4 0 0\r\n");
  const nlohmann::json found = phalanx("map paths a.map --queries a.scen --json").json();
  EXPECT_NEAR(found["lengths"][0].get<double>(), 1.41421, 0.0001);
  EXPECT_EQ(found["lengths"][1], 4);
  EXPECT_TRUE(found["lengths"][2].is_null());
  EXPECT_EQ(found["differing"], 1);
  EXPECT_TRUE(found["us_per_query"].is_number());
  EXPECT_THAT(
      phalanx("map paths a.map --queries a.scen").out,
      HasSubstr(
          "line 3: from [2, 0] to [2, 2] is 4.000, and the file says 2.83\n2 of 3 lengths within 0.1%"));
}

TEST_F(MapCommand, AQueryThatDoesNotFitTheMapIsRefusedAtItsLine) {
  write("a.map", "type octile\nheight 1\nwidth 2\nmap\n..\n");
  for (const auto& [row, cause] : {std::pair("0 a.map 2 1 0 0 2 0 2", "cell [2, 0] is outside the map"),
                                   {"0 b.map 9 9 0 0 1 0 1", "this query is for a map of 9 by 9 cells"},
                                   {"0 0 1 0", "a query must end with five numbers"}}) {
    write("a.scen", std::string("version 1\n") + row);
    const Finished refused = phalanx("map paths a.map --queries a.scen");
    EXPECT_EQ(refused.exit, 2);
    EXPECT_THAT(refused.err, HasSubstr(std::string("a.scen:2: error: ") + cause));
  }
}

TEST_F(MapCommand, ARecordingTellsOfAChangedTerrainAndIsExtractedWithItsMap) {
  write("rules/all.toml",
        "[unit.sapper]\n[terrain.gate]\nsymbol = '+'\nblocks = ['move']\n[effect.breach]\n"
        "components = [{ kind = 'trigger', on = 'apply', do = [{ terrain = 'floor', radius = 1, only = "
        "'gate' }] }]");
  write("siege.toml",
        "include = ['rules']\nticks = 3\ncommand = [{ tick = 1, unit = 1, apply = 'breach' }]\n"
        "spawn = [{ unit = 'sapper', team = 1, at = [0, 0] }, { unit = 'sapper', team = 2, at = [4, 0] }]\n"
        "[map]\nrows = ['.+.#.']");
  const Finished run = phalanx("run siege.toml --record siege.phx");
  ASSERT_EQ(run.exit, 0) << run.err;
  const nlohmann::json line = phalanx("replay show siege.phx --tick 1").json();
  EXPECT_EQ(line["terrain_changes"].dump(), R"([{"cell":[1,0],"terrain":"floor"}])");
  EXPECT_EQ(line["units"][1]["cell"].dump(), "[4,0]");
  EXPECT_THAT(line["events"].dump(), AllOf(HasSubstr(R"("cells":1)"), HasSubstr(R"("terrain":"floor")")));
  EXPECT_THAT(phalanx("replay explain siege.phx --unit 1").out, HasSubstr("turns 1 cell into floor"));
  for (const char* options : {"--out whole.toml", "--out short.toml --include rules"})
    EXPECT_THAT(phalanx(std::string("replay extract siege.phx ") + options).out,
                HasSubstr("It passes, on the recorded hash."));
}

}  // namespace
}  // namespace phalanx::tools

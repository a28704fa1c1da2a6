#include "content/map_loading.hpp"
#include "phalanx/content/blueprint.hpp"
#include "phalanx/content/survey.hpp"

namespace phalanx::content {
namespace {

class MapObjects : public MapLoading {
 protected:
  /// Writes a map of 4 by 4 cells, and main.toml for it. The object is on line 2.
  static void write_object(const std::string& object,
                           const std::string& grid = "orientation='orthogonal' tilewidth='16'") {
    write("one.tmx",
          "<map " + grid +
              " tileheight='16' width='4' height='4'><tileset firstgid='1'/>"
              "<layer name='floor' width='1' height='1'><data encoding='csv'>1</data></layer><objectgroup>\n"
              "<object id='7' name='guard' " +
              object + "</object></objectgroup></map>");
    write_with_map("one.tmx", "[[spawn]]\nunit = 'guard'\nteam = 2\nat = [0, 0]");
  }

  static std::string spawn_at(const std::string& place,
                              const std::string& grid = "orientation='orthogonal' tilewidth='16'") {
    write_object("type='Spawn' " + place + "><properties><property name='team' value='1'/></properties>",
                 grid);
    return toml_value(*load_main().setup_document.find("spawn")->children.at(0).find("at"));
  }

  static std::string zones_of(const Scenario& scenario) {
    return toml_value(*blueprint_of(scenario).rules.find("zone"));
  }

  static std::string deployment_of(const Scenario& scenario) {
    const Deployment deployment = scenario.deployment.value_or(Deployment{});
    std::string text = std::to_string(deployment.ticks);
    for (const auto& [team, low, high] : deployment.zones) {
      text += "; " + std::to_string(number(team)) + ":";
      for (const sim::Fixed each : {low.x, low.y, high.x, high.y}) text += " " + to_string(each);
    }
    return text;
  }

  static std::vector<std::string> checked(const std::filesystem::path& path) {
    sim::Diagnostics diagnostics;
    check(survey({&path, 1}, diagnostics), sim::Registry(), diagnostics);
    return lines_of(diagnostics);
  }
};

TEST_F(MapObjects, TheyBecomeSpawnsZonesAndDeploymentUnderTheCellSizeAndOrigin) {
  write_with_map("arena.tmx", "cell_size = 2\norigin = [10, -4]");
  const Scenario scenario = load_main();
  EXPECT_EQ(spawns_of(scenario), R"([{ at = [10, -2], spacing = [1, 0.5], team = 1, unit = "guard" }, )"
                                 R"({ armor = 2.5, at = [16, -2], team = 2, unit = "guard" }])");
  EXPECT_EQ(zones_of(scenario), R"([{ at = [13, -3], name = "shrine", radius = 2 }])");
  EXPECT_EQ(deployment_of(scenario), "300; 1: 9 -5 13 1");
}

TEST_F(MapObjects, ASpawnStandsInTheMiddleOfItsShapeOrAtAFiguresFeet) {
  EXPECT_EQ(spawn_at("x='28' y='8'"), "[1.25, 0]");
  EXPECT_EQ(spawn_at("x='16' y='16' width='16' height='48'"), "[1, 2]");
  EXPECT_EQ(spawn_at("x='48' y='16' width='16' height='48' rotation='90'"), "[1, 1]");
  EXPECT_EQ(spawn_at("gid='2147483649' x='16' y='48' width='16' height='16'"), "[1, 2]");
  EXPECT_EQ(spawn_at("gid='1' x='16' y='48' width='16' height='32'"), "[1, 2]");
  const std::string isometric = "orientation='isometric' tilewidth='32'";
  EXPECT_EQ(spawn_at("x='24' y='40'", isometric), "[1, 2]");
  EXPECT_EQ(spawn_at("x='16' y='16' width='16' height='48'", isometric), "[1, 2]");
  EXPECT_EQ(spawn_at("gid='1' x='32' y='48' width='32' height='40'", isometric), "[1, 2]");
  // Rows are 12 pixels apart, and row 1 is shifted by 7.
  EXPECT_EQ(
      spawn_at("x='42' y='20'", "orientation='hexagonal' staggeraxis='y' hexsidelength='8' tilewidth='14'"),
      "[2.5, 0.866]");
}

TEST_F(MapObjects, TheyMoveWithTheCellsOfAnInfiniteMap) {
  // Tiled's hex [-1, -1] is the second of the row after the added one.
  write_with_map("infinite.tmx");
  EXPECT_EQ(spawns_of(load_main()), R"([{ at = [1.5, 0.866], team = 1, unit = "guard" }])");
}

TEST_F(MapObjects, AZoneIsARectangleOrACircle) {
  write_object("type='zone' x='48' y='16' width='16' height='32' rotation='90'>");
  EXPECT_EQ(zones_of(load_main()), R"([{ from = [2.5, 0.5], name = "guard", to = [0.5, 1.5] }])");
  write_object(
      "type='zone' x='8' y='8'><point/><properties><property name='radius' value='3'/></properties>");
  EXPECT_EQ(zones_of(load_main()), R"([{ at = [0, 0], name = "guard", radius = 3 }])");
}

TEST_F(MapObjects, OneThatCannotBeUsedOrLooksLikeASlipIsNamed) {
  const std::string error = "one.tmx:2: error: object 7 ('guard'), a ";
  const std::string warning = "one.tmx:2: warning: object 7 ('guard') ";
  for (const auto& [object, said] : std::vector<std::pair<std::string, std::string>>{
           {"type='zone' width='32' height='16'><ellipse/>", error + "zone, is an ellipse of 2 by 1"},
           {"type='zone'><polygon points='0,0 1,1 2,0'/>", error + "zone, has the shape 'polygon'"},
           {"type='zone' width='9' height='9' rotation='30'>", error + "zone, lies at an angle"},
           {"type='deployment'>", error + "deployment, has the shape 'point', and must be a rectangle"},
           {"type='spawn'><properties><property name='items' value='[a]'/></properties>",
            error + "spawn, has a property 'items' that must be"},
           {"type='spawn' x='8' y='8'>", "one.tmx:2: error: a spawn needs 'team'"},
           {"type='spawn' x='-8' y='8'><properties><property name='team' value='1'/></properties>",
            "one.tmx:2: error: 'spawn' puts 'guard' at [-1, 0] on cell [-1, 0], which is outside the map"},
           {"type='spwan'>", warning + "is left out, since its class is 'spwan'; did you mean 'spawn'?"},
           {"type='wall' width='9' height='9'>", warning + "has the class 'wall', but only a tile layer"},
           {"type='deployment' width='9' height='9'>", "one.tmx:2: warning: nobody deploys"}}) {
    write_object(object);
    EXPECT_THAT(said_of("main.toml"), ElementsAre(StartsWith(said)));
  }
}

TEST_F(MapObjects, AScenariosOwnDeploymentTakesThePlaceOfTheMaps) {
  write_with_map("arena.tmx", "[deployment]\ntime = '2s'");
  EXPECT_EQ(deployment_of(load_main()), "60; 1: -0.5 -0.5 1.5 2.5");
  write_with_map("arena.tmx",
                 "[deployment]\nzones = [{ team = 1, from = { cell = [0, 1] }, to = { cell = [1, 1] } }]");
  EXPECT_EQ(deployment_of(load_main()), "300; 1: -0.499 0.501 1.499 1.499");
}

TEST_F(MapObjects, AFileAndRowsOverrideEachOtherAndAFileIsFoundBesideItsNamer) {
  write("sub/base.toml", "[map]\nfile = '../arena.map'");
  write("main.toml", "include = ['sub/base.toml']");
  EXPECT_THAT(rows_in("main.toml"), ElementsAre("#...", ".##.", "...#"));
  write("main.toml", "include = ['sub/base.toml']\n[map]\nrows = ['.#']");
  EXPECT_THAT(rows_in("main.toml"), ElementsAre(".#"));
  write("top.toml", "include = ['main.toml']\n[map]\nfile = 'arena.map'");
  EXPECT_THAT(rows_in("top.toml"), ElementsAre("#...", ".##.", "...#"));
  write_with_map("arena.map", "rows = ['.']");
  EXPECT_THAT(said_of("main.toml"), ElementsAre("main.toml:4: error: 'rows' cannot go with 'file'"));
  write_with_map("arena.map", "grid = 'hex'");
  EXPECT_THAT(said_of("main.toml"), ElementsAre(StartsWith("main.toml:4: error: 'grid' must be 'square'")));
}

TEST_F(MapObjects, APatchedTerrainKeepsTheSymbolThatTheMapWasGiven) {
  write_with_map("arena.tmx");
  Blueprint blueprint = blueprint_of(load_main());
  write("patch.toml", "[terrain.mud]\ncost = 5\n[terrain.water]\nsymbol = '≈'\nblocks = ['move']");
  sim::Diagnostics diagnostics;
  EXPECT_THAT(apply_patch(blueprint.rules, load_patch("patch.toml", diagnostics).value_or(sim::Node{})),
              ElementsAre("terrain.mud"));
  write("main.toml",
        "spawn = " + toml_value(*blueprint.setup.find("spawn")) + "\n" + toml_rules(blueprint.rules));
  const Scenario written = load_main();
  EXPECT_EQ(written.rules->encoded, sim::encode(blueprint.rules));
  const sim::TerrainMap& map = *written.rules->catalog.map;
  EXPECT_EQ(map[map.at({2, 1})].cost, sim::Fixed::whole(5));
}

TEST_F(MapObjects, CheckKnowsWhatUsesATerrainAndWhatATerrainUses) {
  write_with_map("arena.tmx",
                 "[terrain.lava]\neffect = 'burn'\n[terrain.ice]\n[effect.burn]\n"
                 "components = [{ kind = 'periodic_damage', every = '1s', per_second = 'source.attack' }]");
  edit("rules.toml", "[unit.guard]", "[unit.guard]\ncrosses = ['ice']");
  EXPECT_THAT(checked("."),
              UnorderedElementsAre("main.toml:4: warning: terrain 'lava' is never used",
                                   AllOf(StartsWith("main.toml:8:"), HasSubstr("has no source"))));
}

TEST_F(MapObjects, CheckNamesDeploymentZonesThatShareCells) {
  const auto with_second_from = [](const std::string& x) {
    write_with_map("arena.tmx", "movement = 'cells'\n[deployment]\nzones = [{ team = 2, from = [" + x +
                                    ", 0], to = [3, 2] }]");
    return checked("main.toml");
  };
  EXPECT_THAT(with_second_from("1.2"), IsEmpty());
  EXPECT_THAT(with_second_from("1"), ElementsAre(HasSubstr("zones of teams 1 and 2 share cells")));
}

TEST_F(MapObjects, AnExpectationNamesAUnitsCell) {
  write_with_map(
      "arena.tmx",
      "[[expect]]\ntick = 0\nunit = 2\ncell = [3, 1]\n[[expect]]\ntick = 0\nunit = 1\ncell = [1, 1]");
  const Scenario scenario = load_main();
  const sim::Battle battle(scenario.rules, scenario.setup);
  EXPECT_EQ(why_unmet(scenario.expectations.at(0), battle, false), std::nullopt);
  EXPECT_EQ(why_unmet(scenario.expectations.at(1), battle, false),
            "tick 0, unit 1: expected cell = [1, 1], but it is [0, 1]");
  EXPECT_THAT(messages("expect = [{ tick = 0, unit = 1, cell = [0, 0] }]"),
              ElementsAre(HasSubstr("there is no [map]")));
}

}  // namespace
}  // namespace phalanx::content

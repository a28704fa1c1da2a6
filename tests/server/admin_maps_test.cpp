#include "server/admin_fixture.hpp"

namespace phalanx::server {
namespace {

class AdminMaps : public AdminTest {
 protected:
  /// Where the units of a match on the board start, or why there is no match.
  std::string places_with(const std::string& rosters) {
    write("packs/guild/board.toml", read(PHALANX_SOURCE_DIR "/tests/server/scenarios/board.toml"));
    host.matches.clear();
    const Reply reply = create("m1", R"({"scenario": "guild/board", "rosters": [)" + rosters + "]}");
    if (reply.status != 201) return reply.error();
    std::string places;
    for (const sim::Spawn& spawn : host.matches.at("m1").scenario.setup.spawns) {
      if (spawn.team == sim::Team{1})
        places += "[" + to_string(spawn.at.x) + ", " + to_string(spawn.at.y) + "]";
    }
    return places;
  }

  std::string guards_at(const std::vector<std::string>& places) {
    json units = json::array();
    for (const std::string& at : places) {
      units.push_back({{"type", "guard"}});
      if (!at.empty()) units.back()["at"] = json::parse(at);
    }
    return places_with(json{{"team", 1}, {"units", units}}.dump());
  }
};

TEST_F(AdminMaps, ARostersUnitsSnapToCellsOrTakeTheFreeOnesFromTheBack) {
  EXPECT_EQ(guards_at({R"({"cell": [2, 1]})", "[3.45, 0.2]"}), "[2, 1][3, 0]");
  EXPECT_EQ(guards_at({"", "[0, 0]", "", "", "", "", ""}), "[0, 1][0, 0][0, 2][1, 2][2, 0][2, 1][3, 0]");
}

TEST_F(AdminMaps, ARosterThatCouldNotStartIsRefusedAtItsUnit) {
  EXPECT_THAT(
      guards_at({"[1, 0]"}),
      HasSubstr("rosters[0].units[0]: 'spawn' puts 'guard' at [1, 0] on cell [1, 0], which is 'wall'"));
  EXPECT_THAT(guards_at({"[0, 0]", "[0.3, 0]"}), HasSubstr("another unit has taken"));
  EXPECT_THAT(guards_at({"[-2, 0]"}), HasSubstr("outside the map"));
  EXPECT_THAT(guards_at({R"({"cell": [4, 0]})"}), HasSubstr("outside the deployment zone"));
  // Of the zone's twelve cells one is wall, one is water, and one has team 3's unit.
  EXPECT_THAT(guards_at(std::vector<std::string>(10)),
              HasSubstr("rosters[0].units[9]: the deployment zone of team 1 has no free cell"));
  EXPECT_THAT(places_with(R"({"team": 3, "units": [{"type": "guard"}]})"), HasSubstr("needs 'at'"));
}

TEST_F(AdminMaps, AnUploadedPackCarriesItsMapWithItsTilesetAndTemplate) {
  json files{{"arena.toml", "[map]\nfile = 'maps/arena.tmx'\n[unit.guard]\n[terrain.mud]\n[terrain.water]"}};
  for (const std::string& name : std::vector<std::string>{"arena.tmx", "tiles.tsx", "guard.tx"})
    files["maps/" + name] = read(PHALANX_SOURCE_DIR "/tests/content/maps/" + name);
  const Reply reply = call("PUT", "/v1/packs/drawn", json{{"files", files}}.dump());
  ASSERT_EQ(reply.status, 200) << reply.text;
  ASSERT_EQ(create("m1", R"({"scenario": "drawn/arena"})").status, 201);
  EXPECT_EQ(host.matches.at("m1").scenario.rules->catalog.map->width, 4);

  files.erase("maps/tiles.tsx");
  EXPECT_THAT(call("PUT", "/v1/packs/drawn", json{{"files", files}}.dump()).error(),
              HasSubstr("maps/arena.tmx:3: error: cannot read maps/tiles.tsx"));
}

}  // namespace
}  // namespace phalanx::server

#include "phalanx/client/map.hpp"

#include <gmock/gmock.h>

#include <array>
#include <random>

#include "client/script.hpp"
#include "phalanx/client/game.hpp"
#include "phalanx/phalanx.h"
#include "phalanx/sim/limits.hpp"
#include "support/fake_network.hpp"

namespace phalanx::testing {
namespace {

using sim::MapCell;
using sim::TerrainId;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr TerrainId keep_gate{2};
constexpr MapCell keep_gate_cell{4, 1};

const Script& keep_script() {
  static const Script script(scenario_at("tests/client/keep.toml"));
  return script;
}

/// A game that hears what a test tells it.
struct MapWatcher {
  explicit MapWatcher(client::Mode mode = client::Mode::mirror)
      : game({.mode = mode},
             {.on_terrain = [this](client::TerrainChange change) { told.push_back(change); }}) {
    game.poll({});
    game.session().connected();
  }

  void hear(const ServerMessages& messages) {
    game.session().receive(stream_of(messages));
    game.poll({});
  }

  std::vector<client::TerrainChange> told;
  client::Game game;
};

/// A state with only these rows of the tables that a battle with a map has.
sim::State state_with(
    const std::vector<std::pair<std::string, std::vector<std::vector<sim::Cell>>>>& tables) {
  sim::State state = keep_script().state(0);
  for (const auto& [name, rows] : tables) {
    const sim::Table* wanted = state.find(name);
    sim::Table& table =
        *std::ranges::find(state.tables, wanted, [](const sim::Table& each) { return &each; });
    table.resize(0);
    table.resize(static_cast<sim::Row>(rows.size()));
    for (sim::Row row = 0; row < table.rows(); ++row) {
      for (std::size_t column = 0; column < rows[row].size(); ++column)
        table.set(column, row, rows[row][column]);
    }
  }
  return state;
}

TEST(GameMap, AGameGetsTheMapItsChangesAndAUnitsPathInEitherMode) {
  for (const client::Mode mode : {client::Mode::mirror, client::Mode::lockstep}) {
    MapWatcher watcher(mode);
    const client::Game& game = watcher.game;
    EXPECT_EQ(game.map(), nullptr);
    watcher.hear({keep_script().welcome(), keep_script().snapshot(0)});
    ASSERT_NE(game.map(), nullptr);
    EXPECT_EQ(game.map()->centre(keep_gate_cell), (sim::Point{{2000}, {12'000}}));
    EXPECT_EQ(game.terrain_at(keep_gate_cell), keep_gate);
    EXPECT_EQ(game.terrain_at({5, 1}), TerrainId::wall);
    EXPECT_THAT(game.path(sim::UnitId{1}), IsEmpty());

    for (std::int32_t tick = 1; tick <= 12; ++tick) watcher.hear({keep_script().tick(tick)});
    EXPECT_EQ(watcher.game.session().status().verified_ticks, 12);
    EXPECT_THAT(watcher.told, ElementsAre(client::TerrainChange{keep_gate_cell, TerrainId::floor}));
    EXPECT_EQ(game.terrain_at(keep_gate_cell), TerrainId::floor);
    EXPECT_EQ(game.map()->at(keep_gate_cell), keep_gate);
    std::vector<MapCell> cells;
    for (const sim::Point point : game.path(sim::UnitId{1})) cells.push_back(game.map()->cell_at(point));
    EXPECT_EQ(cells,
              (std::vector<MapCell>{{0, 0}, {0, 1}, {0, 2}, {1, 2}, {2, 2}, {2, 1}, {2, 0}, {3, 0}, {4, 0}}));
  }
}

TEST(GameMap, AGameThatJoinsLateIsToldWhatHasChanged) {
  MapWatcher watcher;
  watcher.hear({keep_script().welcome(), keep_script().snapshot(15), keep_script().tick(16)});
  EXPECT_THAT(watcher.told, ElementsAre(client::TerrainChange{keep_gate_cell, TerrainId::floor}));
}

TEST(GameMap, ChangesAreToldBothWaysAndThoseOfNoCellOrTerrainAreLeftOut) {
  const content::Scenario scenario = scenario_at("tests/client/keep.toml");
  const sim::TerrainMap& map = *scenario.rules->catalog.map;
  const sim::State before = state_with({{"terrain_changes", {{0, 0, 3}, {1, 4, 0}}}});
  const sim::State after =
      state_with({{"terrain_changes", {{-1, 0, 0}, {0, 0, 3}, {0, 2, 1}, {0, 3, 4}, {0, 4, -1}, {0, 5, 0}}}});
  EXPECT_THAT(client::terrain_changes(map, before, after),
              ElementsAre(client::TerrainChange{{2, 0}, TerrainId::wall},
                          client::TerrainChange{keep_gate_cell, keep_gate}));
  const std::vector<TerrainId> cells = client::terrain_cells(map, after);
  for (std::int32_t column = 0; const int terrain : {3, 1, 1, 0, 0}) {
    EXPECT_EQ(number(cells.at(column)), terrain);
    EXPECT_EQ(number(client::terrain_at(map, after, {column++, 0})), terrain);
  }
  EXPECT_EQ(client::terrain_at(map, after, {5, 0}), TerrainId::wall);
  EXPECT_EQ(client::terrain_at(map, sim::State{}, keep_gate_cell), keep_gate);
}

TEST(GameMap, APathIsWhatIsLeftOfItsTeamsRouteOrInTurnsAllOfIt) {
  const sim::State state = state_with(
      {{"walkers", {{1, 7, 2, 3, 3}, {2}}},
       {"waypoints", {{1, 6, 0, 9, 9}, {1, 7, 0, 1, 1}, {1, 7, 1, 2, 2}, {1, 7, 2, 3, 3}, {2, 7, 3, 9, 9}}}});
  const auto point = [](std::int32_t at) { return sim::Point{{at}, {at}}; };
  EXPECT_THAT(client::path_of({}, state, sim::UnitId{1}),
              ElementsAre(sim::Point{{-6000}, {10'000}}, point(3)));
  EXPECT_THAT(client::path_of({.turns = true}, state, sim::UnitId{1}),
              ElementsAre(point(1), point(2), point(3)));
  const sim::State aiming_short =
      state_with({{"walkers", {{1, 7, 0, 2, 2}}}, {"waypoints", {{1, 7, 0, 3, 3}}}});
  EXPECT_THAT(client::path_of({}, aiming_short, sim::UnitId{1}),
              ElementsAre(sim::Point{{-6000}, {10'000}}, point(2), point(3)));
  EXPECT_THAT(client::path_of({}, state, sim::UnitId{2}), IsEmpty());
  EXPECT_THAT(client::path_of({}, state, sim::UnitId{3}), IsEmpty());
  EXPECT_THAT(client::path_of({}, {}, sim::UnitId{1}), IsEmpty());
}

TEST(GameMap, OnCellsAPathHasAsManyStepsAsTheUnitTakesAndBeginsWithItsNext) {
  for (const std::string name : {"hexes", "four-steps", "eight-steps"}) {
    const content::Scenario scenario = scenario_at("tests/client/walks/" + name + ".toml");
    for (const std::int32_t row : {0, 1}) {
      sim::Battle battle(scenario.rules, scenario.setup);
      const auto path_now = [&] {
        return client::path_of(scenario.rules->catalog, battle.state(), sim::UnitId{row + 1});
      };
      battle.step(scenario.commands_at({1}));
      std::vector<sim::Point> path = path_now();
      ASSERT_GT(path.size(), 10U) << name;
      std::size_t steps_left = path.size() - 1;
      for (; !path.empty() && !battle.is_over(); path = path_now()) {
        battle.step({});
        const sim::Point at{{battle.state().column("units", "x")[row]},
                            {battle.state().column("units", "y")[row]}};
        if (at == path[0]) continue;
        EXPECT_EQ(at, path[1]) << name;
        --steps_left;
      }
      EXPECT_EQ(steps_left, 0U) << name;
    }
  }
}

TEST(GameMap, TheLargestMapReachesEveryKindOfClientAndTheRecording) {
  constexpr std::int32_t side = sim::limits::max_map_side;
  content::Scenario scenario = scenario_at("tests/client/keep.toml");
  sim::Node document = *sim::decode(scenario.rules->encoded);
  sim::Node layout = *document.find("map");
  sim::Node rows = sim::Node::make_list();
  // Noise does not compress, so that the welcome takes several frames. The scenario's own corner stays clear.
  std::minstd_rand random(1);
  for (std::int32_t row = 0; row < side; ++row) {
    std::string symbols(side, '.');
    for (char& symbol : std::span(symbols).subspan(8)) symbol = std::string_view(".#+")[random() % 3];
    rows.children.push_back(sim::Node::make_text(symbols));
  }
  layout.set("rows", std::move(rows));
  document.set("map", std::move(layout));
  scenario.rules = *sim::decode_rules(sim::encode(document), {});

  FakeNetwork network(scenario, {.wait_for_clients = 2});
  const FakeClient& first_spectator = network.join({.spectate = true});
  const FakeClient& second_spectator = network.join({.spectate = true});
  const FakeClient& plain_spectator = network.join({.spectate = true, .zstd = false});
  const FakeClient& lockstep = network.join({.mode = client::Mode::lockstep});
  const FakeClient& mirror = network.join();
  network.tick(2);
  for (const FakeClient* each : {&second_spectator, &plain_spectator, &lockstep, &mirror}) {
    EXPECT_EQ(each->status().verified_ticks, 2);
    EXPECT_TRUE(*each->session->catalog().map == *scenario.rules->catalog.map);
  }
  EXPECT_GT(mirror.sends.front()->size(), proto::default_max_frame_bytes);
  EXPECT_EQ(first_spectator.sends.front().get(), second_spectator.sends.front().get());

  network.restart();
  network.pass(std::chrono::seconds(10));
  EXPECT_EQ(mirror.notices.all<client::Rejoined>().size(), 1U);
  EXPECT_EQ(mirror.status().desyncs, 0);
}

TEST(GameMap, TheCInterfaceHasAllOfIt) {
  const phx_options options{.size = sizeof(phx_options)};
  const std::unique_ptr<phx_client, decltype(&phx_close)> handle{phx_open(&options), phx_close};
  phx_client* client = handle.get();
  const auto hear = [&](const ServerMessages& messages) {
    const std::string bytes = stream_of(messages);
    phx_receive(client, reinterpret_cast<const std::uint8_t*>(bytes.data()), static_cast<int>(bytes.size()));
    return phx_poll(client);
  };
  phx_poll(client);
  phx_connected(client);
  EXPECT_EQ(phx_get_map(client), nullptr);
  EXPECT_EQ(phx_terrain_at(client, PHX_CURRENT, 0, 0), -1);
  EXPECT_STREQ(phx_last_error(), "there is no map");

  hear({keep_script().welcome(), keep_script().snapshot(9)});
  const phx_map& map = *phx_get_map(client);
  EXPECT_EQ(std::tuple(map.grid, map.movement, map.steps, map.width, map.height, map.cell_size,
                       map.row_height, map.origin.x, map.origin.y, map.terrain_count),
            std::tuple(int{PHX_SQUARE}, int{PHX_CELLS}, 4, 5, 3, 2000, 2000, -6000, 10'000, 4));
  const phx_terrain& mud = map.terrains[phx_find(client, PHX_TERRAINS, "mud")];
  EXPECT_STREQ(mud.symbol, "≈");
  EXPECT_STREQ(phx_name(client, PHX_EFFECTS, mud.effect), "soaked");
  EXPECT_EQ(std::pair(mud.cost, map.terrains[2].blocks), std::pair(2500, 5U));
  EXPECT_STREQ(phx_meta(client, PHX_TERRAINS, 2, "color"), "#a06020");

  ASSERT_GE(hear({keep_script().tick(10)}), 2);
  const phx_event& event = *phx_get_event(client, 0);
  EXPECT_EQ(std::tuple(event.kind, event.cell.column, event.cell.row, event.subject),
            std::tuple(int{PHX_EVENT_TERRAIN}, 4, 1, int{PHX_FLOOR}));
  EXPECT_EQ(phx_terrain_at(client, PHX_PREVIOUS, 4, 1), 2);
  EXPECT_EQ(phx_terrain_at(client, PHX_CURRENT, 4, 1), PHX_FLOOR);
  std::array<std::uint8_t, 12> cells{};
  EXPECT_EQ(phx_read_terrain(client, PHX_CURRENT, cells.data(), 12), 15);
  EXPECT_THAT(cells, ::testing::ElementsAreArray({0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 3}));

  std::array<phx_point, 2> points{};
  EXPECT_EQ(phx_read_path(client, PHX_CURRENT, 1, points.data(), 2), 9);
  EXPECT_EQ(std::pair(points[1].x, points[1].y), std::pair(-6000, 12'000));
  phx_cell cell{};
  EXPECT_EQ(phx_cell_centre(client, 4, 1, points.data()), 0);
  EXPECT_EQ(phx_cell_at(client, points[0].x + 1000, points[0].y + 999, &cell), 0);
  EXPECT_EQ(std::tuple(points[0].x, points[0].y, cell.column, cell.row), std::tuple(2000, 12'000, 5, 1));
  EXPECT_EQ(phx_cell_at(client, 0, 0, nullptr), -1);
}

}  // namespace
}  // namespace phalanx::testing

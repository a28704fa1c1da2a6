#include "phalanx/content/computer.hpp"

#include <set>

#include "content/loading.hpp"
#include "phalanx/content/toml_writer.hpp"

namespace phalanx::content {
namespace {

constexpr std::string_view army_types = R"(
[unit.knight]
max_hp = 200
attack = 5
range = 1
move_speed = 3
[unit.squire]
attack = 5
range = 1
move_speed = 3
[unit.archer]
attack = 5
range = 8
move_speed = 3
[unit.mage]
max_hp = 40
attack = 1
range = 1
move_speed = 3
abilities = ['spark']
[unit.tower]
attack = 5
[ability.spark]
)";

constexpr std::string_view two_zones =
    "deployment = { time = '1s', zones = [{ team = 1, from = [-20, -6], to = [-4, 6] }, "
    "{ team = 2, from = [4, -6], to = [20, 6] }] }\n";

class ComputerSeats : public Loading {
 protected:
  static Scenario load_battle(const std::string& text,
                              const Overrides& overrides = {.computer_takes_every_seat = true}) {
    write("main.toml", text + std::string(army_types));
    sim::Diagnostics diagnostics;
    std::optional<Scenario> scenario = load_scenario("main.toml", sim::Registry(), diagnostics, overrides);
    if (!scenario) throw std::runtime_error(diagnostics.error_text());
    return *scenario;
  }

  /// Where each unit stands on tick 0, going by the set-up document alone, as a recording does.
  static std::vector<sim::Point> places_in(const Scenario& scenario) {
    sim::Diagnostics diagnostics;
    const sim::Setup setup = sim::read_setup(scenario.setup_document, *scenario.rules, diagnostics);
    EXPECT_EQ(diagnostics.error_text(), "");
    const sim::Battle battle(scenario.rules, setup);
    EXPECT_EQ(battle.hash(), sim::Battle(scenario.rules, scenario.setup).hash());
    std::vector<sim::Point> places;
    places.reserve(battle.tables().units.rows());
    for (sim::Row row = 0; row < battle.tables().units.rows(); ++row)
      places.push_back(battle.tables().units.position(row));
    return places;
  }

  static std::vector<sim::Point> deployed(Scenario scenario) {
    deploy_computers(scenario);
    return places_in(scenario);
  }

  static sim::Point at(double x, double y) {
    return {{static_cast<std::int32_t>(x * 1000)}, {static_cast<std::int32_t>(y * 1000)}};
  }
};

TEST_F(ComputerSeats, ASeatIsGivenInTheSetUpAndItsDocumentWithItsNumberKept) {
  const Scenario scenario = load_battle(
      "spawn = [{ unit = 'tower', team = 1, at = [0, 0] }, { unit = 'tower', team = 3, at = [5, 0] }]\n",
      {.computer_seats = {sim::SeatId{3}}});
  EXPECT_THAT(scenario.setup.seats,
              ElementsAre(sim::SeatSetup{sim::SeatId{1}, sim::Team{1}},
                          sim::SeatSetup{sim::SeatId{3}, sim::Team{3}, sim::Player::computer}));
  EXPECT_EQ(toml_value(*scenario.setup_document.find("seat")),
            R"([{ player = "human", team = 1 }, { number = 3, player = "computer", team = 3 }])");
}

TEST_F(ComputerSeats, ASeatThatIsNotThereIsRefusedAndNothingChanges) {
  Scenario scenario = load("");
  const std::array seats{sim::SeatId{1}, sim::SeatId{2}};
  const sim::Result<> given = give_to_computer(seats, scenario.setup, scenario.setup_document);
  ASSERT_FALSE(given);
  EXPECT_EQ(given.error().message, "there is no seat 2 to give to the computer; the seats are 1");
  EXPECT_THAT(scenario.setup.seats, IsEmpty());
  EXPECT_EQ(scenario.setup_document.find("seat"), nullptr);
}

TEST_F(ComputerSeats, ToughFightersStandInFrontAndCastersAndShootersBehind) {
  const Scenario scenario = load_battle(std::string(two_zones) + R"(spawn = [
    { unit = 'archer', team = 1, at = [-5, 5] }, { unit = 'mage', team = 1, at = [-7, 5] },
    { unit = 'squire', team = 1, at = [-15, 0], count = 2, jitter = 0.2 }, { unit = 'knight', team = 1, at = [-19, 0] },
    { unit = 'tower', team = 1, at = [-10, -5] }, { unit = 'knight', team = 2, at = [19, 3] }])",
                                        {.computer_seats = {sim::SeatId{1}}});
  // Bodies have a radius of 0.5, so they stand 1.5 apart. The tower cannot walk, and team 2 is a human's.
  EXPECT_THAT(deployed(scenario), ElementsAre(at(-5.5, 1.5), at(-5.5, 0), at(-4, 1.5), at(-4, -1.5),
                                              at(-4, 0), at(-10, -5), at(19, 3)));
}

TEST_F(ComputerSeats, TheFrontIsTowardTheEnemyAlsoAlongY) {
  const Scenario scenario = load_battle(R"(
    deployment = { time = '1s', zones = [{ team = 1, from = [-6, 10], to = [6, 20] }] }
    spawn = [{ unit = 'archer', team = 1, at = [5, 11] }, { unit = 'knight', team = 1, at = [5, 19] },
             { unit = 'knight', team = 2, at = [1, -20] }])");
  EXPECT_THAT(deployed(scenario), ElementsAre(at(0, 11.5), at(0, 10), at(1, -20)));
}

TEST_F(ComputerSeats, ItKeepsOffAlliesAndNobodysUnitsAndLeavesWavesAlone) {
  const Scenario scenario = load_battle(std::string(two_zones) + R"(
    seat = [{ team = 1 }, { team = 1, player = 'computer' }, { team = 2 }]
    spawn = [
      { unit = 'squire', team = 1, seat = 2, at = [-30, 0], after = '1s' },
      { unit = 'knight', team = 1, seat = 1, at = [-4, 0] }, { unit = 'knight', team = 1, seat = 0, at = [-4, 1.2] },
      { unit = 'squire', team = 1, seat = 2, at = [-30, 5], every = '1s' },
      { unit = 'knight', team = 1, seat = 2, at = [-19, 0] }, { unit = 'knight', team = 2, at = [19, 0] }])",
                                        {});
  EXPECT_THAT(deployed(scenario), ElementsAre(at(-4, 0), at(-4, 1.2), at(-30, 5), at(-4, -1.5), at(19, 0)));
}

TEST_F(ComputerSeats, ATightZoneIsPackedAndOneWithNoRoomChangesNothing) {
  const auto crowd = [](int count) {
    return load_battle(
        "deployment = { time = '1s', zones = [{ team = 1, from = [0, 0], to = [2, 2] }] }\n"
        "spawn = [{ unit = 'knight', team = 2, at = [19, 0] }, "
        "{ unit = 'squire', team = 1, at = [0, 0], spacing = [0, 0.1], count = " +
        std::to_string(count) + " }]");
  };
  std::set<std::pair<int, int>> spots;
  for (const sim::Point place : deployed(crowd(9))) spots.emplace(place.x.raw, place.y.raw);
  for (int i = 0; i < 9; ++i) EXPECT_TRUE(spots.contains({i % 3 * 1000, i / 3 * 1000})) << i;
  EXPECT_EQ(deployed(crowd(10)), places_in(crowd(10)));
}

TEST_F(ComputerSeats, OnCellsItAvoidsWallsPocketsHazardsAndTheEnemysZone) {
  const Scenario scenario = load_battle(R"(
    deployment = { time = '1s', zones = [{ team = 1, from = [0, 0], to = [4, 4] }, { team = 2, from = [4, 0], to = [7, 4] }] }
    spawn = [{ unit = 'knight', team = 1, at = [0, 0], count = 3 }, { unit = 'tower', team = 2, at = [7, 2] }]
    [effect.burn]
    [terrain.lava]
    symbol = '~'
    effect = 'burn'
    [map]
    movement = 'cells'
    rows = ['........', '...#....', '..#.#...', '...#....', '...~....'])");
  EXPECT_THAT(deployed(scenario), ElementsAre(at(3, 0), at(2, 3), at(2, 1), at(7, 2)));
}

TEST_F(ComputerSeats, AMirroredSideIsTheExactMirrorImage) {
  const std::string armies = R"(
    deployment = { time = '1s', zones = [{ team = 1, from = [0, 0], to = [3.501, 4.2] }, { team = 2, from = [6.499, 0], to = [10, 4.2] }] }
    spawn = [
      { unit = 'archer', team = 1, at = [0, 0], count = 3, columns = 3, spacing = [1, 0] }, { unit = 'knight', team = 1, at = [3, 0] },
      { unit = 'archer', team = 2, at = [10, 0], count = 3, columns = 3, spacing = [-1, 0] }, { unit = 'knight', team = 2, at = [7, 0] }]
  )";
  const std::string square =
      "rows = ['...........', '...#...#...', '..#.....#..', '...........', '...........']";
  const std::string hex =
      "grid = 'hex'\nrows = ['...........', '..........#', '...#...#...', '..........#', '...........']";
  for (const std::string& map : {std::string(), "[map]\n" + square, "[map]\nmovement = 'cells'\n" + square,
                                 "[map]\n" + hex, "[map]\nmovement = 'cells'\n" + hex}) {
    const Scenario scenario = load_battle(armies + map);
    const std::vector<sim::Point> places = deployed(scenario);
    EXPECT_NE(places, places_in(scenario)) << map;
    for (std::size_t i = 0; i < 4; ++i) {
      EXPECT_EQ(places[i + 4], (sim::Point{sim::Fixed::whole(10) - places[i].x, places[i].y})) << map;
      EXPECT_LE(places[i].x.raw, 3501) << map;
    }
  }
}

}  // namespace
}  // namespace phalanx::content

// What a map's keys and a player's commands are told when they are wrong.

#include <gtest/gtest.h>

#include "sim/play.hpp"

namespace phalanx::sim::testing {
namespace {

std::string with_a_unit(const std::string& spawn, const std::string& rest) {
  return "spawn = [{ unit = 'a', team = 1, " + spawn + " }]\n[unit.a]\n" + rest;
}

TEST(MapRules, EachMistakeIsNamedWithItsLine) {
  const std::string origin = "at = [0, 0]";
  for (const auto& [text, complaint] : std::initializer_list<std::pair<std::string, std::string>>{
           {with_a_unit(origin, "[map]\nrows = ['..',\n'.x']"), ":5: error: 'rows' has 'x' in cell [1, 1]"},
           {with_a_unit(origin, "[map]\nrows = ['..',\n'.']"),
            ":5: error: 'rows' has 1 cells in row 1, but 2"},
           {with_a_unit(origin, "[map]\nrows = []"), "must have at least one cell"},
           {with_a_unit(origin, "[map]\nrows = ['" + std::string(2049, '.') + "']"), "more than 2048 cells"},
           {with_a_unit(origin, "[map]\nrows = ['.']\ncell_size = 0.125"), "a multiple of 0.002"},
           {with_a_unit(origin, "[map]\nrows = ['.']\nsteps = 6"), "must be 4 or 8"},
           {with_a_unit(origin, "[map]\nrows = ['.']\n[terrain.mud]\nsymbol = '.'"),
            "as terrain 'floor' has"},
           {with_a_unit(origin, "[map]\nrows = ['.']\n[terrain.mud]\ncost = 0"), "must be from 0.01 to 1000"},
           {with_a_unit(origin, "crosses = ['lava']\n[map]\nrows = ['.']"), "unknown terrain 'lava'"},
           {with_a_unit(origin, "[map]\nrows = ['#.']"),
            ":1: error: 'spawn' puts 'a' at [0, 0] on cell [0, 0], which is 'wall'"},
           {with_a_unit("at = [0, 0], count = 2", "[map]\nrows = ['.']"), "which is outside the map"},
           {with_a_unit("at = [0, 0], count = 2, spacing = [0, 0]",
                        "[map]\nmovement = 'cells'\nrows = ['..']"),
            "another unit has taken"},
           {with_a_unit("at = { cell = [2, 0] }", "[map]\nrows = ['..']"), "cells run from [0, 0] to [1, 0]"},
           {with_a_unit("at = { cell = [0, 0] }", ""), "there is no [map]"},
       }) {
    EXPECT_NE(complaints_about(text).find(complaint), std::string::npos) << complaints_about(text);
  }
}

TEST(MapRules, ASymbolMayBeAnyCharacter) {
  const Play play(with_a_unit("at = [0, 0]", "[map]\nrows = ['.≈#']\n[terrain.water]\nsymbol = '≈'"));
  EXPECT_EQ(play.scenario.rules->catalog.map->cells,
            (std::vector{TerrainId::floor, TerrainId{2}, TerrainId::wall}));
}

TEST(MapRules, ARefusalInATurnSaysWhatWasInTheWay) {
  Play play(R"(spawn = [
  { unit = 'a', team = 1, at = [0, 0] }, { unit = 'a', team = 2, at = [2, 0] }, { unit = 'a', team = 2, at = [0, 3] },
]
[rules]
turns = true
[unit.a]
attack = 1
range = 9
max_ap = 1
abilities = ['bolt', 'blast']
[ability]
bolt = { target = 'nearest_enemy' }
blast = { target = 'point', area = 1 }
[map]
movement = 'cells'
rows = ['.#.', '.##', '.##', '.##', '.##']
)");
  const auto send = [&](Command command) {
    command.unit = UnitId{1};
    return play.send(command);
  };
  EXPECT_EQ(send({.kind = CommandKind::attack, .target = UnitId{2}}), Verdict::no_sight);
  EXPECT_EQ(send({.kind = CommandKind::cast, .target = UnitId{2}, .subject = 1}), Verdict::no_sight);
  EXPECT_EQ(send({.kind = CommandKind::cast_at, .subject = 0, .point = at(2, 0)}), Verdict::no_sight);
  EXPECT_EQ(send({.kind = CommandKind::move, .point = at(1, 0)}), Verdict::no_path);
  EXPECT_EQ(send({.kind = CommandKind::move, .point = at(2, 0)}), Verdict::no_path);
  EXPECT_EQ(send({.kind = CommandKind::move, .point = at(-900'000, 900'000)}), Verdict::no_path);
  EXPECT_EQ(send({.kind = CommandKind::move, .point = at(0, 3)}), Verdict::cell_taken);
  EXPECT_EQ(send({.kind = CommandKind::move, .point = at(0, 2)}), Verdict::not_enough_ap);
  // With no target named, the bolt takes the enemy that can be seen, although it is further.
  EXPECT_EQ(send({.kind = CommandKind::cast, .subject = 1}), Verdict::done);
  EXPECT_EQ(play.events_of(EventKind::cast).back().target, UnitId{3});
}

}  // namespace
}  // namespace phalanx::sim::testing

#include "scenarios.hpp"

#include <fmt/format.h>
#include <fmt/os.h>

#include <algorithm>
#include <array>
#include <limits>
#include <stdexcept>
#include <string>
#include <vector>

#include "cpu_time.hpp"
#include "generated_maps.hpp"
#include "phalanx/content/scenario.hpp"
#include "phalanx/sim/battle.hpp"
#include "phalanx/sim/registry.hpp"

namespace phalanx::bench {
namespace {

constexpr int runs_a_scenario = 5;

/// The armies meet after about 2,300 ticks, and fight for the rest.
constexpr std::string_view armies = R"(spawn = [
  { unit = "soldier", team = 1, at = [30, 70], count = 3500, columns = 14, jitter = 0.2 },
  { unit = "archer", team = 1, at = [20, 70], count = 1500, columns = 6, jitter = 0.2 },
  { unit = "soldier", team = 2, at = [462, 70], count = 3500, columns = 14, jitter = 0.2 },
  { unit = "archer", team = 2, at = [484, 70], count = 1500, columns = 6, jitter = 0.2 },
]
)";

/// They get as near as they can after about 2,700 ticks, so their crowding there is timed too.
std::string sent_to_the_sealed_yard() {
  constexpr int units = 1000;
  std::string text = fmt::format(
      "spawn = [{{ unit = 'soldier', team = 1, at = [20, 220], count = {}, columns = 20, jitter = 0.2 }}]\n"
      "command = [\n",
      units);
  for (int unit = 1; unit <= units; ++unit) {
    text += fmt::format("  {{ tick = 10, unit = {}, move = [{}, {}] }},\n", unit, sealed_yard.column,
                        sealed_yard.row);
  }
  return text + "]\n";
}

/// Armies like those above, with so many ranks each. Nobody marches on what it cannot see, so they are sent.
std::string advancing_armies(std::array<int, 2> ranks, bool has_fog) {
  struct Block {
    const char* unit;
    int team;
    int x;
    int columns;
  };
  std::string spawns;
  std::string commands;
  int unit = 0;
  for (const Block block :
       {Block{"soldier", 1, 30, 14}, {"archer", 1, 20, 6}, {"soldier", 2, 462, 14}, {"archer", 2, 484, 6}}) {
    const int count = ranks.at(block.team - 1) * block.columns;
    const double top = 257.5 - 0.75 * ranks.at(block.team - 1);
    spawns += fmt::format(
        "  {{ unit = '{}', team = {}, at = [{}, {}], count = {}, columns = {}, jitter = 0.2 }},\n",
        block.unit, block.team, block.x, top, count, block.columns);
    for (int i = 0; i < count; ++i) {
      const int rank = i / block.columns;
      commands += fmt::format("  {{ tick = 1, unit = {}, attack_move = [{}, {}] }},\n", ++unit,
                              block.team == 1 ? 470 : 40, top + 1.5 * rank);
    }
  }
  return fmt::format("spawn = [\n{}]\ncommand = [\n{}]\nrules = {{ fog = {} }}\n", spawns, commands, has_fog);
}

std::string map_table(const sim::TerrainMap& map) {
  std::string text = "[map]\nrows = [\n";
  for (sim::MapCell cell; cell.row < map.height; ++cell.row) {
    text += "  '";
    for (cell.column = 0; cell.column < map.width; ++cell.column) text += map[map.at(cell)].symbol;
    text += "',\n";
  }
  return text + "]\n";
}

void write_scenario(const std::filesystem::path& file, std::string_view units, std::string_view map) {
  fmt::output_file(file.string())
      .print("include = ['{}/tests/bench/field-rules.toml']\nseed = 1\nticks = 3600\n{}{}",
             PHALANX_SOURCE_DIR, units, map);
}

}  // namespace

void write_scenarios(const std::filesystem::path& folder) {
  const std::string map = map_table(battlefield());
  write_scenario(folder / "armies-open.toml", armies, "");
  write_scenario(folder / "armies-map.toml", armies, map);
  for (const auto& [size, ranks] : {std::pair("1k", 25), std::pair("10k", 250)}) {
    write_scenario(folder / fmt::format("clear-{}.toml", size), advancing_armies({ranks, ranks}, false), map);
    write_scenario(folder / fmt::format("fog-{}.toml", size), advancing_armies({ranks, ranks}, true), map);
  }
  write_scenario(folder / "fog-outnumbered.toml", advancing_armies({25, 250}, true), map);
  write_scenario(folder / "unreachable.toml", sent_to_the_sealed_yard(), map);
}

TickTimes time_ticks(const std::filesystem::path& file) {
  sim::Diagnostics diagnostics;
  const auto scenario = content::load_scenario(file, sim::Registry{}, diagnostics);
  if (!scenario) throw std::runtime_error(diagnostics.error_text());
  std::vector<double> least;
  for (int run = 0; run < runs_a_scenario; ++run) {
    sim::Battle battle(scenario->rules, scenario->setup);
    battle.report_events(false);
    for (std::size_t tick = 0; !battle.is_over(); ++tick) {
      const std::vector<sim::Command> commands = scenario->commands_at(battle.tick() + 1);
      if (tick == least.size()) least.push_back(std::numeric_limits<double>::max());
      least[tick] = std::min(least[tick], cpu_us_of([&] { battle.step(commands); }));
    }
  }
  const auto longest_tick = static_cast<int>(std::ranges::max_element(least) - least.begin()) + 1;
  std::ranges::sort(least);
  return {least[least.size() / 2], least.back(), longest_tick};
}

}  // namespace phalanx::bench

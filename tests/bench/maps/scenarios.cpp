#include "scenarios.hpp"

#include <fmt/format.h>
#include <fmt/os.h>

#include <algorithm>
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

#include <fmt/format.h>

#include <iostream>
#include <memory>

#include "console.hpp"
#include "json_output.hpp"
#include "map/subcommands.hpp"
#include "phalanx/content/map_file.hpp"
#include "phalanx/content/printable.hpp"

namespace phalanx::tools {
namespace {

struct MapShowOptions {
  std::string file;
  bool json = false;
};

std::string row_of_symbols(const sim::TerrainMap& map, std::int32_t row, std::string_view gap) {
  std::string text;
  for (std::int32_t column = 0; column < map.width; ++column)
    text.append(column > 0 ? gap : "").append(map[map.at({column, row})].symbol);
  return text;
}

std::vector<std::string_view> blocked_by(const sim::Terrain& terrain) {
  std::vector<std::string_view> names;
  for (std::size_t i = 0; i < sim::blocks_names.size(); ++i) {
    if (terrain.has(static_cast<sim::Blocks>(i))) names.push_back(sim::blocks_names[i]);
  }
  return names;
}

std::vector<std::size_t> cells_by_terrain(const sim::TerrainMap& map) {
  std::vector<std::size_t> counts(map.terrains.size());
  for (const sim::TerrainId terrain : map.cells) ++counts[sim::index(terrain)];
  return counts;
}

Json shown_map_json(const sim::Catalog& catalog) {
  const sim::TerrainMap& map = *catalog.map;
  const std::vector<std::size_t> counts = cells_by_terrain(map);
  Json terrains = Json::array();
  for (std::size_t id = 0; id < counts.size(); ++id) {
    const sim::Terrain& terrain = map.terrains[id];
    const bool has_effect = terrain.effect != sim::EffectId::none;
    terrains.push_back(
        {{"name", catalog.terrains.names()[id]},
         {"symbol", terrain.symbol.empty() ? Json() : Json(terrain.symbol)},
         {"cells", counts[id]},
         {"cost", amount_json(terrain.cost.raw)},
         {"blocks", blocked_by(terrain)},
         {"effect", has_effect ? Json(catalog.effects.name(number(terrain.effect))) : Json()}});
  }
  Json rows = Json::array();
  for (std::int32_t row = 0; row < map.height; ++row) rows.push_back(row_of_symbols(map, row, ""));
  return {{"grid", sim::grid_shape_names[sim::index(map.shape)]},
          {"width", map.width},
          {"height", map.height},
          {"movement", sim::movement_names[sim::index(map.movement)]},
          {"steps", map.is_hex() ? 6 : map.steps},
          {"cell_size", amount_json(map.cell_size.raw)},
          {"origin", {amount_json(map.origin.x.raw), amount_json(map.origin.y.raw)}},
          {"terrains", std::move(terrains)},
          {"rows", std::move(rows)}};
}

void print_map(const sim::Catalog& catalog) {
  const sim::TerrainMap& map = *catalog.map;
  const auto print = [](const std::string& line) { std::cout << content::printable(line) << '\n'; };
  print(fmt::format("{} by {} {}, with {}. A cell is {} wide, and cell [0, 0] is at [{}, {}].", map.width,
                    map.height, map.is_hex() ? "hexes" : "squares",
                    map.movement == sim::Movement::free ? "free movement" : "movement by cells",
                    to_string(map.cell_size), to_string(map.origin.x), to_string(map.origin.y)));
  print("");
  for (std::int32_t row = 0; row < map.height; ++row)
    print((map.is_hex() && row % 2 == 1 ? " " : "") + row_of_symbols(map, row, map.is_hex() ? " " : ""));
  print("");
  const std::vector<std::size_t> counts = cells_by_terrain(map);
  for (std::size_t id = 0; id < counts.size(); ++id) {
    if (counts[id] == 0) continue;
    const sim::Terrain& terrain = map.terrains[id];
    std::string line =
        fmt::format("{} {}: {}", terrain.symbol, catalog.terrains.names()[id], count_of(counts[id], "cell"));
    if (terrain.cost != sim::Fixed::whole(1)) line += "; costs " + to_string(terrain.cost);
    if (terrain.blocks != 0) line += fmt::format("; blocks {}", fmt::join(blocked_by(terrain), ", "));
    if (terrain.effect != sim::EffectId::none)
      line += fmt::format("; gives {}", catalog.effects.name(number(terrain.effect)));
    print(line);
  }
}

Exit show_map(const MapShowOptions& options, const sim::Registry& registry) {
  sim::Diagnostics diagnostics;
  const std::optional<sim::Catalog> catalog = content::load_map(options.file, registry, diagnostics);
  print_diagnostics(diagnostics);
  // A person who must move a spawn out of a wall still wants to see the map.
  if (catalog && !options.json) print_map(*catalog);
  if (!catalog || diagnostics.errors() > 0) return Exit::bad_input;
  if (options.json) print_json_object(shown_map_json(*catalog));
  return Exit::fine;
}

}  // namespace

void add_map_show(Program& program, CLI::App& map) {
  const auto options = std::make_shared<MapShowOptions>();
  CLI::App* show = map.add_subcommand("show", "Print a map's cells and terrains");
  show->add_option("FILE", options->file, "A scenario, a file of rules, or a Tiled or Moving AI map")
      ->required();
  show->add_flag("--json", options->json, "Print the result as one JSON object");
  show->callback([&program, options] { program.exit = show_map(*options, *program.registry); });
}

}  // namespace phalanx::tools

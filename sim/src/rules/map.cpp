#include <algorithm>
#include <map>

#include "numbers/arithmetic.hpp"
#include "phalanx/sim/tables.hpp"
#include "rules/ascii.hpp"
#include "rules/compilation.hpp"

namespace phalanx::sim {
namespace {

/// Takes the first character off some UTF-8.
std::string_view take_character(std::string_view& text) {
  std::size_t bytes = std::min<std::size_t>(text.size(), 1);
  while (bytes < text.size() && (static_cast<std::uint8_t>(text[bytes]) & 0xC0U) == 0x80U) ++bytes;
  const std::string_view character = text.substr(0, bytes);
  text.remove_prefix(bytes);
  return character;
}

void read_symbol(const Field& field, Terrain& terrain) {
  terrain.symbol = field.text(terrain.symbol);
  if (!field.is(Node::Kind::text)) return;
  std::string_view rest = terrain.symbol;
  if (take_character(rest).empty() || !rest.empty() || is_control(terrain.symbol[0]))
    field.error("must be one character, not " + quote(terrain.symbol));
}

Terrain read_terrain(Compilation& compilation, const Field& definition, TerrainId id) {
  constexpr Fixed least_cost{10};
  Terrain terrain;
  if (id == TerrainId::floor) terrain.symbol = ".";
  if (id == TerrainId::wall) terrain = {.symbol = "#", .blocks = (1U << blocks_names.size()) - 1};
  Keys keys(definition, "terrain " + quote(definition.name()));
  keys.optional("meta", meta_help);
  read_symbol(keys.optional("symbol", "The one character that stands for it in `rows`."), terrain);
  terrain.effect =
      compilation.lasting_effect(keys.optional("effect", "An effect that whoever stands on it holds."));
  const Field cost = keys.optional("cost", "What entering it costs; 1 by default.");
  const Field blocks = keys.optional("blocks", "What cannot pass through it.");
  keys.reject_unknown();

  if (const Fixed read = cost.amount(terrain.cost);
      read >= least_cost && read <= Fixed::whole(limits::max_terrain_cost)) {
    terrain.cost = read;
  } else {
    cost.error("must be from " + to_string(least_cost) + " to " + std::to_string(limits::max_terrain_cost));
  }
  if (blocks && (id == TerrainId::floor || id == TerrainId::wall)) {
    blocks.error("is fixed for " + quote(definition.name()) + "; define a terrain of your own");
    return terrain;
  }
  for (const Field& entry : blocks.list()) terrain.blocks |= bit(entry.choice(blocks_names, Blocks::move));
  return terrain;
}

using Legend = std::map<std::string, TerrainId, std::less<>>;

Legend read_terrains(Compilation& compilation, std::span<const Field> definitions, TerrainMap& map) {
  Legend legend;
  for (const Field& definition : definitions) {
    const auto id = static_cast<TerrainId>(map.terrains.size());
    const std::string& symbol = map.terrains.emplace_back(read_terrain(compilation, definition, id)).symbol;
    if (symbol.empty()) continue;
    if (const auto [other, is_new] = legend.emplace(symbol, id); !is_new) {
      const Field& first = definitions[index(other->second)];
      (definition ? definition : first)
          .error("has the symbol " + quote(symbol) + ", as terrain " +
                 quote((definition ? first : definition).name()) + " has");
    }
  }
  return legend;
}

/// Adds a row's cells to the map. It reports the first unknown symbol, and takes any such for floor.
void read_row(const Field& row, const Legend& legend, TerrainMap& map) {
  const std::string text = row.text();
  std::string_view rest = text;
  std::string_view last;
  TerrainId terrain = TerrainId::floor;
  bool has_failed = false;
  for (std::int32_t column = 0; !rest.empty() && column <= limits::max_map_side; ++column) {
    if (const std::string_view symbol = take_character(rest); symbol != last) {
      last = symbol;
      const auto found = legend.find(symbol);
      terrain = found != legend.end() ? found->second : TerrainId::floor;
      if (found == legend.end() && !std::exchange(has_failed, true)) {
        row.error("has " + quote(symbol) + " in cell [" + std::to_string(column) + ", " +
                  std::to_string(map.height) + "], and no terrain has that symbol");
      }
    }
    map.cells.push_back(terrain);
  }
}

/// False if the rows do not make a rectangle within the limit.
bool read_rows(const Field& rows, const Legend& legend, TerrainMap& map) {
  for (const Field& row : rows.list(limits::max_map_side)) {
    const std::size_t before = map.cells.size();
    read_row(row, legend, map);
    const auto width = static_cast<std::int32_t>(map.cells.size() - before);
    if (width > limits::max_map_side) {
      row.error("has a row of more than " + std::to_string(limits::max_map_side) +
                " cells, which is the limit");
      return false;
    }
    if (map.height > 0 && width != map.width) {
      row.error("has " + std::to_string(width) + " cells in row " + std::to_string(map.height) + ", but " +
                std::to_string(map.width) + " in row 0");
      return false;
    }
    map.width = width;
    ++map.height;
  }
  return !map.cells.empty();
}

void read_layout(Keys& keys, Grid& grid) {
  constexpr Fixed smallest_cell{10};
  constexpr Fixed largest_cell = Fixed::whole(256);
  grid.shape =
      keys.optional(
              "grid",
              "The shape of the cells. Hexes have their points up, and odd rows half a cell to the right.")
          .choice(grid_shape_names, GridShape::square);
  grid.movement =
      keys.optional("movement", "Whether units move freely, which is the default, or stand on cells.")
          .choice(movement_names, Movement::free);
  grid.origin = keys.optional("origin", "The centre of cell [0, 0].").point();
  const Field steps = keys.optional("steps", "On square cells, whether a unit has 4 or 8 neighbours.");
  grid.steps = steps.integer(-limits::max_value, limits::max_value, 4);
  if (grid.steps != 4 && grid.steps != 8) {
    steps.error("must be 4 or 8; leave it out on hexes");
  } else if (steps && (grid.is_hex() || grid.movement == Movement::free)) {
    steps.warn(R"(counts only with movement = "cells" on a square grid)");
  }
  const Field size =
      keys.optional("cell_size", "The distance from a cell's centre to its neighbour's; 1 by default.");
  if (const Fixed read = size.size(grid.cell_size);
      read >= smallest_cell && read <= largest_cell && read.raw % 2 == 0) {
    grid.cell_size = read;
  } else {
    size.error("must be from 0.01 to 256, and a multiple of 0.002 so that half a cell is exact");
  }
}

bool fits_the_field(const Grid& grid) {
  const std::int64_t length = grid.cell_size.wide() * (std::max(grid.width, grid.height) + 1);
  const auto fits = [&](Fixed start) {
    return std::max(start.wide() + length, grid.cell_size.wide() - start.raw) <=
           Fixed::whole(limits::max_position).raw;
  };
  return length <= Fixed::whole(limits::max_map_length).raw && fits(grid.origin.x) && fits(grid.origin.y);
}

/// What blocks walking does not count, since a map with more of it on one side is still its own mirror image.
Fixed find_middle(const TerrainMap& map) {
  Fixed left = Fixed::highest();
  Fixed right = Fixed::lowest();
  for (MapCell cell; cell.row < map.height; ++cell.row) {
    for (cell.column = 0; cell.column < map.width; ++cell.column) {
      if (!map.admits(cell)) continue;
      left = std::min(left, map.centre(cell).x);
      right = std::max(right, map.centre(cell).x);
    }
  }
  return Fixed::thousandths((left.wide() + right.raw) / 2);
}

}  // namespace

void read_map(Compilation& compilation, const Field& table, std::span<const Field> terrains) {
  TerrainMap map;
  const Legend legend = read_terrains(compilation, terrains, map);
  if (!table) return;
  Keys keys(table, "[map]");
  read_layout(keys, map);
  const Field rows = keys.required("rows", "One symbol for each cell. `.` is floor and `#` is wall.");
  keys.reject_unknown();
  const std::size_t errors = keys.diagnostics().errors();
  bool is_usable = read_rows(rows, legend, map);
  if (!is_usable && rows && keys.diagnostics().errors() == errors) rows.error("must have at least one cell");
  if (is_usable && !fits_the_field(map)) {
    keys.error("must be less than " + std::to_string(limits::max_map_length) + " across, and lie within " +
               std::to_string(limits::max_position) + " of [0, 0]; lower 'cell_size' or move 'origin'");
    is_usable = false;
  }
  if (!is_usable) map = {{}, std::move(map.terrains), {}};
  compilation.rules.has_terrain_effects = std::ranges::any_of(
      map.terrains, [](const Terrain& terrain) { return terrain.effect != EffectId::none; });
  compilation.rules.axis = find_middle(map);
  compilation.rules.catalog.map = std::make_shared<const TerrainMap>(std::move(map));
}

TerrainSet Compilation::terrain_set(const Field& field) const {
  TerrainSet set = 0;
  for (const Field& entry : field.list()) {
    if (const auto id = entry.id_in<std::int32_t>(terrain_names); id >= 0) set |= TerrainSet{1} << id;
  }
  return set;
}

}  // namespace phalanx::sim

#include "convert_map.hpp"

#include <algorithm>
#include <cstring>
#include <string>
#include <utility>

#include "enums.hpp"
#include "phalanx/proto/convert.hpp"
#include "phalanx/sim/limits.hpp"

namespace phalanx::proto {
namespace {

static_assert(v1::GridShape_MAX == sim::grid_shape_names.size());
static_assert(v1::Movement_MAX == sim::movement_names.size());
static_assert(sizeof(sim::TerrainId) == 1);

constexpr bool is_between(std::int64_t value, std::int64_t least, std::int64_t most) {
  return value >= least && value <= most;
}

sim::Result<sim::Grid> read_grid(const v1::TerrainMap& message) {
  using std::to_string;
  constexpr std::int64_t smallest_cell = 10;
  constexpr std::int64_t longest = sim::Fixed::whole(sim::limits::max_map_length).raw;
  constexpr std::int64_t furthest = sim::Fixed::whole(sim::limits::max_position).raw;
  if (!is_named(message.grid(), sim::grid_shape_names.size()))
    return sim::Error{"there is no grid " + to_string(message.grid())};
  if (!is_named(message.movement(), sim::movement_names.size()))
    return sim::Error{"there is no movement " + to_string(message.movement())};
  if (message.steps() != 4 && message.steps() != 8)
    return sim::Error{"a cell has " + to_string(message.steps()) + " neighbours"};
  const std::int32_t longer_side = std::max(message.width(), message.height());
  if (std::min(message.width(), message.height()) < 1 || longer_side > sim::limits::max_map_side)
    return sim::Error{"it is " + to_string(message.width()) + " by " + to_string(message.height()) +
                      " cells"};
  if (!is_between(message.cell_size(), smallest_cell, longest / longer_side) || message.cell_size() % 2 != 0)
    return sim::Error{"its cell size is " + to_string(message.cell_size()) + " thousandths"};
  if (!is_between(message.origin_x(), -furthest, furthest) ||
      !is_between(message.origin_y(), -furthest, furthest))
    return sim::Error{"its origin is off the field"};
  return sim::Grid{.shape = enum_from_proto<sim::GridShape>(message.grid()),
                   .movement = enum_from_proto<sim::Movement>(message.movement()),
                   .steps = message.steps(),
                   .width = message.width(),
                   .height = message.height(),
                   .cell_size = {message.cell_size()},
                   .origin = {{message.origin_x()}, {message.origin_y()}}};
}

sim::Result<sim::Terrain> read_terrain(const v1::Terrain& message, const sim::Catalog& catalog) {
  const auto begins_character = [](char byte) { return (static_cast<std::uint8_t>(byte) & 0xC0U) != 0x80U; };
  if (std::ranges::count_if(message.symbol(), begins_character) > 1)
    return sim::Error{"has a symbol of several characters"};
  if (!is_between(message.cost(), 1, sim::Fixed::whole(sim::limits::max_terrain_cost).raw))
    return sim::Error{"costs " + std::to_string(message.cost()) + " thousandths"};
  if (message.has_effect() && !is_between(message.effect(), 0, std::ssize(catalog.effects.names()) - 1))
    return sim::Error{"has effect " + std::to_string(message.effect()) + ", which the catalog lacks"};
  return sim::Terrain{.symbol = message.symbol(),
                      .cost = {message.cost()},
                      .blocks = message.blocks(),
                      .effect = message.has_effect() ? sim::EffectId{message.effect()} : sim::EffectId::none};
}

}  // namespace

v1::TerrainMap map_to_proto(const sim::TerrainMap& map) {
  v1::TerrainMap message;
  message.set_grid(enum_to_proto<v1::GridShape>(map.shape));
  message.set_movement(enum_to_proto<v1::Movement>(map.movement));
  message.set_steps(map.steps);
  message.set_width(map.width);
  message.set_height(map.height);
  message.set_cell_size(map.cell_size.raw);
  message.set_origin_x(map.origin.x.raw);
  message.set_origin_y(map.origin.y.raw);
  for (const sim::Terrain& terrain : map.terrains) {
    v1::Terrain& out = *message.add_terrains();
    out.set_symbol(valid_utf8(terrain.symbol));
    out.set_cost(terrain.cost.raw);
    out.set_blocks(terrain.blocks);
    if (terrain.effect != sim::EffectId::none) out.set_effect(sim::number(terrain.effect));
  }
  message.set_cells(map.cells.data(), map.cells.size());
  return message;
}

sim::Result<sim::TerrainMap> map_from_proto(const v1::TerrainMap& message, const sim::Catalog& catalog) {
  const auto grid = read_grid(message);
  if (!grid) return grid.error();
  const std::size_t terrains = catalog.terrains.size();
  if (terrains <= index(sim::TerrainId::wall) || terrains > sim::limits::max_terrains ||
      std::cmp_not_equal(message.terrains_size(), terrains)) {
    return sim::Error{"it has " + std::to_string(message.terrains_size()) + " terrains, and names for " +
                      std::to_string(terrains)};
  }
  sim::TerrainMap map{*grid, {}, {}};
  for (const v1::Terrain& each : message.terrains()) {
    auto terrain = read_terrain(each, catalog);
    if (!terrain)
      return sim::Error{"terrain " + std::to_string(map.terrains.size()) + " " + terrain.error().message};
    map.terrains.push_back(*std::move(terrain));
  }

  const std::string& cells = message.cells();
  if (std::cmp_not_equal(cells.size(), map.width * map.height)) {
    return sim::Error{"it has " + std::to_string(cells.size()) + " cells, and its size asks for " +
                      std::to_string(map.width * map.height)};
  }
  map.cells.resize(cells.size());
  std::memcpy(map.cells.data(), cells.data(), cells.size());
  if (const std::size_t highest = index(std::ranges::max(map.cells)); highest >= terrains)
    return sim::Error{"a cell has terrain " + std::to_string(highest) + ", which the catalog lacks"};
  return map;
}

}  // namespace phalanx::proto

#include "phalanx/client/map.hpp"

#include "handle.hpp"

namespace phalanx::c {
namespace {

static_assert(PHX_HEX == number(sim::GridShape::hex) && PHX_CELLS == number(sim::Movement::cells));
static_assert(PHX_WALL == number(sim::TerrainId::wall));

const sim::TerrainMap& map_of(const phx_client& handle) {
  return needed(handle.game->map(), "there is no map");
}

phx_point point_to_c(sim::Point point) { return {point.x.raw, point.y.raw}; }

}  // namespace
}  // namespace phalanx::c

using namespace phalanx::c;

const phx_map* phx_get_map(phx_client* client) {
  return with_client<const phx_map*>(client, nullptr, [](phx_client& handle) {
    const phalanx::sim::TerrainMap& map = map_of(handle);
    if (!handle.terrains.empty()) return &handle.map;
    for (const phalanx::sim::Terrain& terrain : map.terrains)
      handle.terrains.push_back(
          {terrain.symbol.c_str(), terrain.cost.raw, terrain.blocks, number(terrain.effect)});
    handle.map = {.terrains = handle.terrains.data(),
                  .terrain_count = static_cast<int32_t>(handle.terrains.size()),
                  .grid = number(map.shape),
                  .movement = number(map.movement),
                  .steps = map.steps,
                  .width = map.width,
                  .height = map.height,
                  .cell_size = map.cell_size.raw,
                  .row_height = map.row_height().raw,
                  .origin = point_to_c(map.origin)};
    return &handle.map;
  });
}

int32_t phx_terrain_at(phx_client* client, int32_t frame, int32_t column, int32_t row) {
  return with_client(client, -1, [&](phx_client& handle) {
    return number(
        phalanx::client::terrain_at(map_of(handle), frame_of(handle, frame).state(), {column, row}));
  });
}

int32_t phx_read_terrain(phx_client* client, int32_t frame, uint8_t* cells, int32_t room) {
  return with_client(client, -1, [&](phx_client& handle) {
    const auto now = phalanx::client::terrain_cells(map_of(handle), frame_of(handle, frame).state());
    return copy_out(std::span(now), cells, room, [](auto terrain) { return static_cast<uint8_t>(terrain); });
  });
}

int32_t phx_cell_centre(phx_client* client, int32_t column, int32_t row, phx_point* centre) {
  return with_client(client, -1, [&](phx_client& handle) {
    needed(centre, "the centre has nowhere to go") = point_to_c(map_of(handle).centre({column, row}));
    return 0;
  });
}

int32_t phx_cell_at(phx_client* client, int32_t x, int32_t y, phx_cell* cell) {
  return with_client(client, -1, [&](phx_client& handle) {
    const phalanx::sim::MapCell found = map_of(handle).cell_at({{x}, {y}});
    needed(cell, "the cell has nowhere to go") = {found.column, found.row};
    return 0;
  });
}

int32_t phx_read_path(phx_client* client, int32_t frame, int32_t unit, phx_point* points, int32_t room) {
  return with_client(client, -1, [&](phx_client& handle) {
    const auto path = phalanx::client::path_of(handle.game->session().catalog(),
                                               frame_of(handle, frame).state(), phalanx::sim::UnitId{unit});
    return copy_out(std::span(path), points, room, point_to_c);
  });
}

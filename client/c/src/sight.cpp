#include "phalanx/client/sight.hpp"

#include "handle.hpp"

using namespace phalanx::c;
using phalanx::client::CellSight;
using phalanx::client::Sighting;

static_assert(PHX_KNOWN_DEAD == number(phalanx::sim::Sighting::dead) &&
              PHX_CELL_IN_SIGHT == phalanx::sim::number(CellSight::in_sight));

int32_t phx_read_sightings(phx_client* client, int32_t frame, phx_sighting* sightings, int32_t room) {
  return with_client(client, -1, [&](phx_client& handle) {
    return copy_out<Sighting>(frame_of(handle, frame).sightings(), sightings, room, [](const Sighting& each) {
      return phx_sighting{number(each.unit),
                          number(each.type),
                          number(each.team),
                          number(each.status),
                          each.came_tick.count,
                          each.left_tick.count,
                          {each.at.x.raw, each.at.y.raw}};
    });
  });
}

int32_t phx_sight_at(phx_client* client, int32_t frame, int32_t column, int32_t row) {
  return with_client(client, -1, [&](phx_client& handle) {
    require(handle.game->map() != nullptr, "there is no map");
    return phalanx::sim::number(frame_of(handle, frame).sight_at({column, row}));
  });
}

int32_t phx_read_sight(phx_client* client, int32_t frame, uint8_t* cells, int32_t room) {
  return with_client(client, -1, [&](phx_client& handle) {
    const std::vector<CellSight> all = phalanx::client::sight_cells(
        needed(handle.game->map(), "there is no map"), frame_of(handle, frame).state());
    return copy_out(std::span(all), cells, room, [](CellSight each) { return static_cast<uint8_t>(each); });
  });
}

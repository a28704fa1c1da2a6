#include "world/checks.hpp"

namespace phalanx::sim {

namespace {

bool is_sound_viewer(const World& world, Row row) {
  const ViewerTable& viewers = world.fog_tables->viewers;
  return number(viewers.team[row]) <= limits::max_teams_in_fog &&
         lies_in(viewers.instances_seen[row], 0, number(world.clock.last_uid[0])) &&
         viewers.units_seen[row] >= 0 &&
         (viewers.units_seen[row] <= limits::last_safe_id || world.clock.ending[0] != Ending::running);
}

bool is_sound_sighting(const World& world, Row row) {
  const SightingTable& sightings = world.fog_tables->sightings;
  const ViewerTable& viewers = world.fog_tables->viewers;
  const auto [viewer, end] = viewers.table().find_rows(std::array{number(sightings.team[row])});
  return viewer < end && sightings.unit[row] != UnitId::none &&
         lies_in(sightings.number[row], 1, viewers.units_seen[viewer]) &&
         lies_on_field({sightings.x[row], sightings.y[row]});
}

bool is_sound_reveal(const World& world, Row row) {
  return is_a_team(world, world.fog_tables->reveals.team[row]);
}

bool are_sound_cells(const World& world, Row row) {
  const SeenCellTable& cells = world.fog_tables->seen_cells;
  return world.board && lies_in(cells.word[row], 0, limits::max_map_side) &&
         world.board->contains({cells.word[row] * 32, cells.row[row]});
}

bool is_sound_terrain(const World& world, Row row) {
  const KnownTerrainTable& known = world.fog_tables->known_terrain;
  return world.board && is_a_team(world, known.team[row]) &&
         world.board->contains({known.column[row], known.row[row]}) &&
         is_position_in(known.terrain[row], world.board->map().terrains.size());
}

}  // namespace

std::string_view find_fog_fault(const World& world) {
  const FogTables& fog = *world.fog_tables;
  if (!std::ranges::equal(fog.viewers.team.cells(), world.teams.id.cells()) ||
      !all_are(world, fog.viewers, is_sound_viewer))
    return "the viewers do not match the teams";
  if (!all_are(world, fog.sightings, is_sound_sighting) || !all_are(world, fog.reveals, is_sound_reveal))
    return "a sighting is wrong";
  if (!all_are(world, fog.seen_cells, are_sound_cells) ||
      !all_are(world, fog.known_terrain, is_sound_terrain))
    return "a seen cell is wrong";
  return {};
}

}  // namespace phalanx::sim

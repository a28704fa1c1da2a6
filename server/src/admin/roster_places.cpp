#include "admin/roster_places.hpp"

#include <algorithm>

namespace phalanx::server {
namespace {

sim::Node point_node(sim::Point point, const sim::Origin& origin) {
  sim::Node node = sim::Node::make_list(origin);
  node.children = {sim::Node::make_decimal(point.x.raw, origin),
                   sim::Node::make_decimal(point.y.raw, origin)};
  return node;
}

}  // namespace

RosterPlaces::RosterPlaces(const content::Scenario& scenario)
    : scenario_(&scenario), map_(scenario.rules->catalog.map.get()) {
  if (map_ != nullptr) facings_ = sim::find_facings(scenario.setup, *scenario.rules);
}

const content::DeploymentZone* RosterPlaces::zone_of(sim::Team team) const {
  if (!scenario_->deployment) return nullptr;
  const std::vector<content::DeploymentZone>& zones = scenario_->deployment->zones;
  const auto zone = std::ranges::find(zones, team, &content::DeploymentZone::team);
  return zone != zones.end() ? &*zone : nullptr;
}

bool RosterPlaces::has_defaults(sim::Team team) const { return map_ != nullptr && zone_of(team) != nullptr; }

sim::Node RosterPlaces::read(const sim::Field& at, sim::Team team) {
  const std::size_t errors_before = at.diagnostics().errors();
  sim::Point point = at.position(scenario_->rules->catalog);
  if (map_ != nullptr && map_->movement == sim::Movement::cells)
    point = map_->centre(map_->cell_at(point, facings_[sim::index(team)]));
  const content::DeploymentZone* zone = zone_of(team);
  if (at.diagnostics().errors() == errors_before && zone != nullptr && !zone->contains(point))
    at.error("is outside the deployment zone of team " + std::to_string(sim::number(team)));
  keep_clear(point);
  return point_node(point, at.node()->origin);
}

// A point on a border keeps both cells, since the rosters may turn its team round.
void RosterPlaces::keep_clear(sim::Point at) {
  if (map_ == nullptr) return;
  for (const std::int32_t facing : {1, -1}) {
    if (const sim::MapCell cell = map_->cell_at(at, facing); map_->contains(cell))
      taken_.insert(map_->index_of(cell));
  }
}

void RosterPlaces::keep_clear(const sim::Spawn& spawn) {
  for (std::int32_t nth = 0; map_ != nullptr && nth < spawn.count; ++nth) {
    for (const std::int32_t facing : {1, -1})
      keep_clear(sim::starting_place(spawn, nth, facing, *scenario_->rules));
  }
}

std::vector<sim::Node> RosterPlaces::take_free_cells(sim::Team team, std::size_t count) {
  std::vector<sim::Node> places;
  if (count == 0) return places;
  const content::DeploymentZone& zone = *zone_of(team);
  // On hexes a column is two ranks, of its even rows and of its odd ones. So mirrored zones fill alike.
  const std::int32_t ranks_a_column = map_->is_hex() ? 2 : 1;
  const std::int32_t ranks = map_->width * ranks_a_column;
  for (std::int32_t nth = 0; nth < ranks && places.size() < count; ++nth) {
    const std::int32_t rank = facings_[sim::index(team)] > 0 ? nth : ranks - 1 - nth;
    for (sim::MapCell cell{rank / ranks_a_column, rank % ranks_a_column};
         cell.row < map_->height && places.size() < count; cell.row += ranks_a_column) {
      if (zone.contains(map_->centre(cell)) && map_->admits(cell) &&
          taken_.insert(map_->index_of(cell)).second)
        places.push_back(point_node(map_->centre(cell), {}));
    }
  }
  return places;
}

}  // namespace phalanx::server

#include "match/deployment_ground.hpp"

#include <algorithm>

namespace phalanx::server {

void DeploymentGround::add_start(sim::Team team, sim::Point at) {
  sim::Team& owner = starts_.try_emplace(map_->index_of(map_->cell_at(at)), team).first->second;
  if (owner != team) owner = sim::Team::none;
}

sim::Point DeploymentGround::snapped(sim::Point at, std::int32_t facing) const {
  const sim::MapCell cell = map_->cell_at(at, facing);
  return has_cells() && map_->contains(cell) ? map_->centre(cell) : at;
}

std::optional<std::string> DeploymentGround::obstacle(sim::UnitTypeId type, sim::Point at) const {
  for (const std::int32_t facing : {1, -1}) {
    const sim::MapCell cell = map_->cell_at(at, facing);
    if (!map_->contains(cell)) return "outside the map";
    if (!map_->admits(cell, (*rules_)[type].crosses))
      return "on " + sim::quote(rules_->catalog.terrains.name(number(map_->at(cell)))) +
             ", where it cannot stand";
  }
  return std::nullopt;
}

bool DeploymentGround::is_contested(sim::Team team, sim::Point at) const {
  if (!has_cells()) return false;
  if (const auto start = starts_.find(map_->index_of(map_->cell_at(at))); start != starts_.end())
    return start->second != team;
  return std::ranges::any_of(
      zones_, [&](const content::DeploymentZone& zone) { return zone.team != team && zone.contains(at); });
}

sim::Point DeploymentGround::off_the_edge(sim::UnitTypeId type, sim::Point at) const {
  for (const std::int32_t down : {0, 1, -1}) {
    for (const std::int32_t across : {0, 1, -1}) {
      const sim::Point beside{at.x + sim::Fixed{across}, at.y + sim::Fixed{down}};
      if (!obstacle(type, beside)) return beside;
    }
  }
  return at;
}

}  // namespace phalanx::server

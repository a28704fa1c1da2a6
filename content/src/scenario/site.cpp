#include "scenario/site.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace phalanx::content {
namespace {

sim::Fixed x_of(const StartingUnit& unit) { return unit.at.x; }

/// Gives every cell that can be reached from `start` a number that no other region has.
void mark_region(const sim::TerrainMap& map, sim::MapCell start, sim::TerrainSet crosses,
                 std::vector<std::size_t>& regions) {
  const std::size_t region = map.index_of(start) + 1;
  regions[map.index_of(start)] = region;
  for (std::vector<sim::MapCell> open{start}; !open.empty();) {
    const auto [column, row] = open.back();
    open.pop_back();
    const std::int32_t slant = (row & 1) != 0 ? column + 1 : column - 1;
    const std::array<sim::MapCell, 6> neighbours{{{column - 1, row},
                                                  {column + 1, row},
                                                  {column, row - 1},
                                                  {column, row + 1},
                                                  {slant, row - 1},
                                                  {slant, row + 1}}};
    for (const sim::MapCell next : std::span(neighbours).first(map.is_hex() ? 6 : 4)) {
      if (map.admits(next, crosses) && std::exchange(regions[map.index_of(next)], region) != region)
        open.push_back(next);
    }
  }
}

}  // namespace

DeploymentSite::DeploymentSite(const Scenario& scenario, const DeploymentZone& zone, std::int32_t facing,
                               std::vector<StartingUnit> staying)
    : map_(scenario.rules->catalog.map.get()), zone_(zone), facing_(facing), staying_(std::move(staying)) {
  if (scenario.deployment) all_zones_ = scenario.deployment->zones;
  std::ranges::sort(staying_, {}, x_of);
  for (const StartingUnit& unit : staying_) widest_radius_ = std::max(widest_radius_, unit.radius);
  if (map_ == nullptr) return;
  zone_.low = {std::max(zone.low.x, map_->origin.x), std::max(zone.low.y, map_->origin.y)};
  zone_.high = {std::min(zone.high.x, map_->centre({map_->width - 1, 1}).x),
                std::min(zone.high.y, map_->centre({0, map_->height - 1}).y)};
}

const sim::Grid* DeploymentSite::cells() const {
  return map_ != nullptr && map_->movement == sim::Movement::cells ? map_ : nullptr;
}

sim::Point DeploymentSite::snapped(sim::Point at) const {
  return cells() != nullptr ? map_->centre(map_->cell_at(at, facing_)) : at;
}

bool DeploymentSite::is_taken(sim::Point at, sim::Fixed radius) const {
  const bool on_cells = cells() != nullptr;
  const auto is_in_the_way = [&](const StartingUnit& other) {
    const std::int64_t dx = other.at.x.wide() - at.x.raw;
    const std::int64_t dy = other.at.y.wide() - at.y.raw;
    const std::int64_t apart = on_cells ? 1 : radius.wide() + other.radius.raw;
    return std::max(dy, -dy) < apart && dx * dx + dy * dy < apart * apart;
  };
  const sim::Fixed reach = radius + widest_radius_;
  if (std::any_of(std::ranges::lower_bound(staying_, at.x - reach, {}, x_of),
                  std::ranges::upper_bound(staying_, at.x + reach, {}, x_of), is_in_the_way))
    return true;
  // Teams place their units unseen, so a cell in two zones is for neither.
  return on_cells && std::ranges::any_of(all_zones_, [&](const DeploymentZone& other) {
           return other.team != zone_.team && other.contains(at);
         });
}

bool DeploymentSite::is_clear_of_walls(const StartingUnit& unit, sim::Point at) const {
  // A point on the very edge of a wall counts to it for one facing, so even a unit with no body keeps off.
  const sim::Fixed reach = cells() != nullptr ? sim::Fixed{} : std::max(unit.radius - sim::Fixed{1}, {1});
  for (const sim::Fixed dx : {-reach, sim::Fixed{}, reach}) {
    for (const sim::Fixed dy : {-reach, sim::Fixed{}, reach}) {
      if (!map_->admits(map_->cell_at({at.x + dx, at.y + dy}, facing_), unit.crosses)) return false;
    }
  }
  return true;
}

bool DeploymentSite::can_walk_between(sim::MapCell from, sim::MapCell to, sim::TerrainSet crosses) {
  std::vector<std::size_t>& regions = regions_.try_emplace(crosses, map_->cells.size()).first->second;
  if (regions[map_->index_of(from)] == 0) mark_region(*map_, from, crosses, regions);
  return regions[map_->index_of(from)] == regions[map_->index_of(to)];
}

bool DeploymentSite::suits(const StartingUnit& unit, sim::Point at) {
  if (!zone_.contains(at) || is_taken(at, unit.radius)) return false;
  if (map_ == nullptr) return true;
  const sim::MapCell from = map_->cell_at(unit.at, facing_);
  const sim::MapCell to = map_->cell_at(at, facing_);
  if (!map_->admits(from, unit.crosses) || !is_clear_of_walls(unit, at)) return false;
  // A terrain's effect may be a harm, so a unit gets only one that its designer gave it.
  if ((*map_)[map_->at(to)].effect != sim::EffectId::none && map_->at(to) != map_->at(from)) return false;
  return can_walk_between(from, to, unit.crosses);
}

}  // namespace phalanx::content

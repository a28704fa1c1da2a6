#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "phalanx/content/scenario.hpp"

namespace phalanx::content {

/// A unit as the battle would begin if nobody placed it.
struct StartingUnit {
  sim::UnitId id = sim::UnitId::none;
  sim::Point at;
  sim::Fixed radius;
  sim::TerrainSet crosses = 0;
};

/// Says where in its zone one team may put a unit.
class DeploymentSite {
 public:
  /// `staying` are the units of all teams that this team does not place.
  DeploymentSite(const Scenario& scenario, const DeploymentZone& zone, std::int32_t facing,
                 std::vector<StartingUnit> staying);

  /// The part of the zone that lies on the map.
  [[nodiscard]] const DeploymentZone& zone() const { return zone_; }
  /// The map, if units stand on its cells, and otherwise null.
  [[nodiscard]] const sim::Grid* cells() const;
  /// The centre of the point's cell, if units stand on cells.
  [[nodiscard]] sim::Point snapped(sim::Point at) const;
  [[nodiscard]] bool suits(const StartingUnit& unit, sim::Point at);

 private:
  [[nodiscard]] bool is_taken(sim::Point at, sim::Fixed radius) const;
  [[nodiscard]] bool is_clear_of_walls(const StartingUnit& unit, sim::Point at) const;
  [[nodiscard]] bool can_walk_between(sim::MapCell from, sim::MapCell to, sim::TerrainSet crosses);

  const sim::TerrainMap* map_;
  DeploymentZone zone_;
  std::span<const DeploymentZone> all_zones_;
  std::int32_t facing_;
  /// By x.
  std::vector<StartingUnit> staying_;
  sim::Fixed widest_radius_;
  /// For each way of crossing terrain, each cell's connected region, or 0 if none has been looked for.
  std::map<sim::TerrainSet, std::vector<std::size_t>> regions_;
};

}  // namespace phalanx::content

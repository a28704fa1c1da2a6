#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "phalanx/content/scenario.hpp"

namespace phalanx::server {

/// Knows where a map lets units be placed. No answer depends on what another team has placed, so none gives
/// that away.
class DeploymentGround {
 public:
  /// The rules must have a map, and outlive it.
  explicit DeploymentGround(const sim::Rules& rules) : rules_(&rules), map_(rules.catalog.map.get()) {}

  void add_zone(const content::DeploymentZone& zone) { zones_.push_back(zone); }
  /// On cells, notes where a unit with a body stands unless it is moved.
  void add_start(sim::Team team, sim::Point at);

  [[nodiscard]] bool has_cells() const { return map_->movement == sim::Movement::cells; }
  /// On cells, the centre of the cell that a point of the map lies in. Otherwise it is the point.
  [[nodiscard]] sim::Point snapped(sim::Point at, std::int32_t facing) const;
  /// Such as "outside the map", if a unit of this type cannot stand there.
  [[nodiscard]] std::optional<std::string> obstacle(sim::UnitTypeId type, sim::Point at) const;
  /// Whether another team could have a unit on this cell, which only matters on cells.
  [[nodiscard]] bool is_contested(sim::Team team, sim::Point at) const;
  /// The point, or one just beside it if it is on the very edge of a wall. Which cell such a point counts to
  /// depends on a team's facing, and placements may change that.
  [[nodiscard]] sim::Point off_the_edge(sim::UnitTypeId type, sim::Point at) const;

 private:
  const sim::Rules* rules_;
  const sim::TerrainMap* map_;
  std::vector<content::DeploymentZone> zones_;
  /// By the cell's index.
  std::map<std::size_t, sim::Team> starts_;
};

}  // namespace phalanx::server

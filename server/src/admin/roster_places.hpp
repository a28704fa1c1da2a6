#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <vector>

#include "phalanx/content/scenario.hpp"
#include "phalanx/sim/keys.hpp"

namespace phalanx::server {

/// Decides where the units of rosters start.
class RosterPlaces {
 public:
  /// The scenario must outlive it.
  explicit RosterPlaces(const content::Scenario& scenario);

  /// Whether a team's units may go without `at`, which takes a map and a deployment zone.
  [[nodiscard]] bool has_defaults(sim::Team team) const;
  /// Reads a unit's `at`, which on cells snaps to a centre, and checks it against the team's zone.
  sim::Node read(const sim::Field& at, sim::Team team);
  /// Keeps default places off the cells of a spawn that stays.
  void keep_clear(const sim::Spawn& spawn);
  /// Up to `count` free cells of the team's zone, from its back forward. Call it after the others.
  std::vector<sim::Node> take_free_cells(sim::Team team, std::size_t count);

 private:
  [[nodiscard]] const content::DeploymentZone* zone_of(sim::Team team) const;
  void keep_clear(sim::Point at);

  const content::Scenario* scenario_;
  /// Null on an open field.
  const sim::TerrainMap* map_;
  std::array<std::int32_t, sim::limits::max_teams + 1> facings_{};
  /// By the cell's index.
  std::set<std::size_t> taken_;
};

}  // namespace phalanx::server

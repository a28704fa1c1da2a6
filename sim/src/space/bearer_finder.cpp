#include "space/bearer_finder.hpp"

#include <algorithm>

#include "numbers/chunks.hpp"
#include "numbers/geometry.hpp"
#include "world/world.hpp"

namespace phalanx::sim {

void AuraBearerFinder::index(const World& world, std::span<const Bearer> bearers) {
  ranked_.assign(bearers.begin(), bearers.end());
  std::ranges::sort(ranked_, {},
                    [](const Bearer& bearer) { return std::pair(-bearer.strength, bearer.unit); });
  ranks_.assign(world.units.rows(), no_row);
  trees_.resize(world.teams.rows());
  for (PointTree& tree : trees_) tree.entries().clear();
  for (Row rank = 0; rank < ranked_.size(); ++rank) {
    const Row unit = ranked_[rank].unit;
    ranks_[unit] = rank;
    trees_[world.team_row(world.units.team[unit])].entries().push_back({world.units.position(unit), rank});
  }
  world.executor->share(ranked_.size() * cells_a_unit, trees_.size(),
                        [&](std::size_t team) { trees_[team].build(); });
}

AuraBearerFinder::Bearer AuraBearerFinder::strongest_within(const World& world, Row seeker, Fixed within,
                                                            Side side) const {
  Bearer strongest;
  for (const Row steps : world.steps_to(side)) {
    PointTree::Nearest first{squared(within)};
    trees_[world.team_after(world.units.team[seeker], steps)].find_first(
        world.metric, world.units.position(seeker), ranks_[seeker], first);
    if (first.row != no_row && (strongest.unit == no_row || ranked_[first.row].strength > strongest.strength))
      strongest = ranked_[first.row];
  }
  return strongest;
}

}  // namespace phalanx::sim

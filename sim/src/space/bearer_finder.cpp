#include "space/bearer_finder.hpp"

#include <algorithm>

#include "numbers/chunks.hpp"
#include "numbers/geometry.hpp"
#include "world/world.hpp"

namespace phalanx::sim {

namespace {

/// Where units change sides, a side has a tree for each team that its units were born to.
Row trees_a_side(const World& world) { return world.rules.converts ? world.teams.rows() : 1; }

}  // namespace

void AuraBearerFinder::index(const World& world, std::span<const Bearer> bearers) {
  ranked_.assign(bearers.begin(), bearers.end());
  std::ranges::sort(ranked_, {},
                    [](const Bearer& bearer) { return std::pair(-bearer.strength, bearer.unit); });
  ranks_.assign(world.units.rows(), no_row);
  trees_.resize(std::size_t{world.teams.rows()} * trees_a_side(world));
  for (PointTree& tree : trees_) tree.entries().clear();
  for (Row rank = 0; rank < ranked_.size(); ++rank) {
    const Row unit = ranked_[rank].unit;
    ranks_[unit] = rank;
    trees_[std::size_t{world.team_row(world.units.allegiance[unit])} * trees_a_side(world) +
           world.foreignness(unit)]
        .entries()
        .push_back({world.units.position(unit), rank});
  }
  world.executor->share(ranked_.size() * cells_a_unit, trees_.size(),
                        [&](std::size_t team) { trees_[team].build(); });
}

AuraBearerFinder::Bearer AuraBearerFinder::strongest_within(const World& world, Row seeker, Fixed within,
                                                            Side side) const {
  Bearer strongest;
  for (const Row steps : world.steps_to(side)) {
    const std::size_t first_tree =
        std::size_t{world.team_after(world.units.allegiance[seeker], steps)} * trees_a_side(world);
    for (const PointTree& tree : std::span(trees_).subspan(first_tree, trees_a_side(world))) {
      PointTree::Nearest first{squared(within)};
      tree.find_first(world.metric, world.units.position(seeker), ranks_[seeker], first);
      if (first.row != no_row &&
          (strongest.unit == no_row || ranked_[first.row].strength > strongest.strength))
        strongest = ranked_[first.row];
    }
  }
  return strongest;
}

}  // namespace phalanx::sim

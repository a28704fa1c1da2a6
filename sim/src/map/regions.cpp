#include "map/regions.hpp"

#include "map/nav_grid.hpp"

namespace phalanx::sim {

// While the runs are being joined, each one's `region` is an earlier run of its region, or itself.
Regions::Id Regions::root_of(Id run) {
  while (runs_[run].region != run) run = runs_[run].region = runs_[runs_[run].region].region;
  return run;
}

void Regions::label(const NavGrid& grid) {
  constexpr std::uint32_t west = 1U << 1U;
  constexpr std::array<Direction, 3> northward{3, 6, 7};
  const Board& board = grid.board();
  runs_.clear();
  first_runs_.assign(1, 0);
  // By column: the runs of this row and of the row before.
  std::vector<Id> here(static_cast<std::size_t>(board.width));
  std::vector<Id> above(here.size());
  for (MapCell node; node.row < board.height; ++node.row) {
    std::optional<Id> last_joined;
    for (node.column = 0; node.column < board.width; ++node.column) {
      if (!grid.is_open(node)) continue;
      const std::uint32_t edges = grid.edges(node);
      if ((edges & west) == 0) {
        runs_.push_back({node.column, node.column, static_cast<Id>(runs_.size())});
        last_joined.reset();
      }
      runs_.back().last = node.column;
      const Id run = here[static_cast<std::size_t>(node.column)] = static_cast<Id>(runs_.size() - 1);
      for (const Direction direction : northward) {
        if ((edges >> direction & 1U) == 0) continue;
        const Id other = above[static_cast<std::size_t>(neighbour(board, node, direction).column)];
        if (std::exchange(last_joined, other) == other) continue;
        const Id ours = root_of(run);
        const Id theirs = root_of(other);
        runs_[std::max(ours, theirs)].region = std::min(ours, theirs);
      }
    }
    first_runs_.push_back(static_cast<Id>(runs_.size()));
    here.swap(above);
  }
  for (Run& run : runs_) run.region = runs_[run.region].region;
}

Regions::Id Regions::of(MapCell node) const {
  return std::ranges::lower_bound(runs_in(node.row), node.column, {}, &Run::last)->region;
}

}  // namespace phalanx::sim

#include "map/flood.hpp"

#include <algorithm>
#include <tuple>

namespace phalanx::sim {

Flood::Flood(const NavGrid& grid, const Query& query, Pool& pool) : grid_(&grid), nodes_(pool), costs_(pool) {
  const Board& board = grid.board();
  const auto comes_later = [&](const Reached& a, const Reached& b) {
    return std::tuple(a.cost, a.node.row, -query.facing * a.node.column) >
           std::tuple(b.cost, b.node.row, -query.facing * b.node.column);
  };
  List<Reached> open(1, {query.from}, pool);
  while (!open.empty() && nodes_.size() < query.most_nodes) {
    std::ranges::pop_heap(open, comes_later);
    const Reached here = open.back();
    open.pop_back();
    if (!costs_.try_emplace(grid.number_of(here.node), here.cost).second) continue;
    nodes_.push_back(here);
    for (const Direction direction : directions_on(board, query.facing)) {
      const MapCell next = neighbour(board, here.node, direction);
      if ((grid.edges(here.node) >> direction & 1U) == 0 || cost_of(next) ||
          (query.is_taken && query.is_taken(next)))
        continue;
      const std::int64_t length = board.on_cells()
                                      ? Fixed::scale
                                      : distance_rounded_up(grid.position(here.node), grid.position(next));
      const std::int64_t cost =
          here.cost + length * grid.cost(query.is_inward ? here.node : next) / Fixed::scale;
      if (cost > query.most_cost) continue;
      open.push_back({next, cost});
      std::ranges::push_heap(open, comes_later);
    }
  }
}

std::optional<std::int64_t> Flood::cost_of(MapCell node) const {
  const auto found = costs_.find(grid_->number_of(node));
  return found != costs_.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace phalanx::sim

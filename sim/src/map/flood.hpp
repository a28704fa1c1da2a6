#pragma once

#include <functional>
#include <optional>

#include "map/nav_grid.hpp"
#include "phalanx/sim/pool.hpp"

namespace phalanx::sim {

/// The nodes that are cheapest to reach from one. Costs are in thousandths: of cells entered where units move
/// by cells, and otherwise of distance, each times its terrain's cost.
class Flood {
 public:
  struct Reached {
    MapCell node;
    std::int64_t cost = 0;
  };

  struct Query {
    /// It must be open.
    MapCell from;
    std::int32_t facing = 1;
    std::int64_t most_cost = 0;
    std::size_t most_nodes = 0;
    std::function<bool(MapCell)> is_taken;
    /// Gives the cost of coming to `from` instead.
    bool is_inward = false;
  };

  Flood(const NavGrid& grid, const Query& query, Pool& pool);

  /// The cheapest first. Ties go by the facing.
  [[nodiscard]] const List<Reached>& nodes() const { return nodes_; }
  [[nodiscard]] std::optional<std::int64_t> cost_of(MapCell node) const;

 private:
  const NavGrid* grid_;
  List<Reached> nodes_;
  /// By the node's number.
  Map<std::size_t, std::int64_t> costs_;
};

}  // namespace phalanx::sim

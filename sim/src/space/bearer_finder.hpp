#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "phalanx/sim/selector.hpp"
#include "space/point_tree.hpp"
#include "world/world.hpp"

namespace phalanx::sim {

/// Finds the strongest bearer of an aura near a unit, without listing the others.
class AuraBearerFinder {
 public:
  struct Bearer {
    Row unit = no_row;
    std::int64_t strength = 0;
  };

  void index(const World& world, std::span<const Bearer> bearers);

  /// Ties break by source order, and a unit never finds itself. It may run on many threads.
  [[nodiscard]] Bearer strongest_within(const World& world, Row seeker, Fixed within, Side side) const;

 private:
  /// The strongest first. The trees hold positions in this list in place of rows.
  std::vector<Bearer> ranked_;
  /// By row of `units`: its position there, or `no_row`.
  std::vector<Row> ranks_;
  /// By the row of `teams` that they fight for.
  std::vector<PointTree> trees_;
};

}  // namespace phalanx::sim

#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "phalanx/sim/detail/body_grid.hpp"
#include "phalanx/sim/fixed.hpp"
#include "phalanx/sim/table.hpp"

namespace phalanx::sim {

/// The few loops that gain from vector code. These are the plain ones, and any others give the same battle.
class Kernels {
 public:
  /// Takes pairs of positions in a grid, as two lists of one length.
  using PairVisitor = std::function<void(std::span<const Row>, std::span<const Row>)>;
  using PushSummer = PushSum (*)(const BodyGrid& grid, const Neighbours& around, Point at, Fixed radius);

  virtual ~Kernels() = default;

  /// XXH3-64, seed 0.
  [[nodiscard]] virtual std::uint64_t hash(std::span<const Cell> cells) const;
  /// Writes the positions of the cells that are at most `limit`, and gives their number. `found` has room
  /// for all.
  virtual std::size_t find_at_most(std::span<const Cell> cells, Cell limit, Row* found) const;
  /// Likewise for the positions at which two lists of one length differ.
  virtual std::size_t find_changed(std::span<const Cell> before, std::span<const Cell> after,
                                   Row* found) const;
  /// Pairs each body from `first` up to `last` with the later ones that are nearer than the grid's reach,
  /// once. It may also pair some that are further apart.
  virtual void find_pairs(const BodyGrid& grid, Row first, Row last, const PairVisitor& visit) const;
  /// Null unless there is vector code for this grid. A plain loop would be no quicker than pushing pair by
  /// pair.
  [[nodiscard]] virtual PushSummer push_summer(const BodyGrid& /*grid*/) const { return nullptr; }
};

inline const Kernels plain_kernels{};

}  // namespace phalanx::sim

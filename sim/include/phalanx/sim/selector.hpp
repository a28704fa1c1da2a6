#pragma once

#include <cstdint>
#include <optional>

#include "phalanx/sim/formula.hpp"

namespace phalanx::sim {

/// Whom something reaches, as seen from one unit.
enum class Side : std::uint8_t { allies, enemies, all };

/// A position in `Rules::selectors`. The first five are built in, and the first three are in the order of
/// Side.
enum class SelectorId : std::int32_t { none = -1, allies, enemies, all, nearest_ally, nearest_enemy };

/// Names a set of units. Formulas that were left out are empty.
struct Selector {
  Side side = Side::enemies;
  /// A named selector with no `side` takes the default of the place where it is used.
  bool leaves_side_open = false;
  /// Whose allies or enemies.
  Formula::Party of = Formula::Party::holder;
  Formula::Party around = Formula::Party::holder;
  /// In place of `around`.
  std::optional<Point> at;
  /// Whether the unit that it is around can be picked.
  bool includes_centre = false;
  /// Each is sought around the one before.
  bool chains = false;
  Formula within;
  Formula filter;
  /// The highest come first, and then the nearest.
  Formula score;
  Formula count;
};

}  // namespace phalanx::sim

#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "phalanx/sim/formula.hpp"

namespace phalanx::sim {

/// Whom something reaches, as seen from one unit.
enum class Side : std::uint8_t { allies, enemies, all };
inline constexpr std::array<std::string_view, 3> side_names{"allies", "enemies", "all"};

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
  /// In place of `around`: the spot that a cast was aimed at.
  bool is_around_spot = false;
  bool picks_props = false;
  /// It picks corpses, and no living unit.
  bool picks_the_dead = false;
  /// Of a cone: the cosine and the sine of half its angle, in millionths.
  std::optional<std::pair<std::int64_t, std::int64_t>> half_angle;
  /// Of a line.
  std::optional<Fixed> width;
  /// Whom a cone or a line points at. Absent for the spot.
  std::optional<Formula::Party> toward;

  [[nodiscard]] bool has_direction() const { return half_angle || width; }
};

}  // namespace phalanx::sim

#pragma once

#include <span>

#include "phases/computer/options.hpp"

namespace phalanx::sim {

/// What a unit does from one place in a turn: at most one cast or item, and then attacks on one enemy.
struct Deeds {
  Score gain = 0;
  /// Both may be null.
  const Option* opening = nullptr;
  const Option* attack = nullptr;
  std::int64_t attacks = 0;

  [[nodiscard]] const Option* first() const { return opening != nullptr ? opening : attack; }
  /// The enemy that would not live through them, or `no_row`.
  [[nodiscard]] Row fallen() const;
};

/// The options that are open from a point.
List<const Option*> open_from(const Scene& scene, std::span<const Option> options, Point at);

Deeds best_deeds(std::span<const Option* const> open, Fixed ap);

}  // namespace phalanx::sim

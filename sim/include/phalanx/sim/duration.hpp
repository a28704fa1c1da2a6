#pragma once

#include <cstdint>

#include "phalanx/sim/keys.hpp"

namespace phalanx::sim {

struct Duration {
  enum class Unit : std::uint8_t { instant, ticks, turns, permanent };

  Unit unit = Unit::instant;
  /// At least 1 for ticks and turns.
  std::int32_t count = 0;

  static constexpr Duration ticks(std::int32_t count) { return {Unit::ticks, count}; }
  static constexpr Duration permanent() { return {Unit::permanent, 0}; }

  [[nodiscard]] constexpr bool is_counted() const { return unit == Unit::ticks || unit == Unit::turns; }
  [[nodiscard]] constexpr bool in_turns() const { return unit == Unit::turns; }

  friend constexpr bool operator==(Duration, Duration) = default;
};

/// Reads "4s", "500ms", "3 ticks", "1 turn", "5 steps" (of `table_step`), "instant" or "permanent".
Duration read_duration(const Field& field, const Catalog& catalog, Duration table_step, Duration fallback);

}  // namespace phalanx::sim

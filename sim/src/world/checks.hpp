#pragma once

#include <algorithm>
#include <utility>

#include "numbers/arithmetic.hpp"
#include "world/world.hpp"

namespace phalanx::sim {

// What the checks on a snapshot are made of.

inline bool lies_in(std::int64_t value, std::int64_t least, std::int64_t most) {
  return value >= least && value <= most;
}

inline bool is_position_in(std::int32_t position, std::size_t size) {
  return position >= 0 && std::cmp_less(position, size);
}

inline bool lies_on_field(Point point) { return point == within_field(point); }

inline bool is_a_team(const World& world, Team team) {
  return std::ranges::binary_search(world.teams.id.cells(), number(team));
}

inline bool all_are(const World& world, const TypedTable& table, bool (*is_sound)(const World&, Row)) {
  Row row = 0;
  while (row < table.rows() && is_sound(world, row)) ++row;
  return row == table.rows();
}

}  // namespace phalanx::sim

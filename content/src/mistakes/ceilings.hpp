#pragma once

#include <array>
#include <map>

#include "mistakes/delivery.hpp"

namespace phalanx::content::mistakes {

inline constexpr std::size_t built_in_count = sim::index(sim::AttributeId::radius) + 1;

/// Values that a unit's built-in attributes can never pass. They err on the high side, and may be infinite.
struct Ceilings {
  std::array<double, built_in_count> values{};
  /// The least that an attack can cost in a turn.
  double cheapest_attack = 0;

  [[nodiscard]] double operator[](sim::AttributeId attribute) const { return values[sim::index(attribute)]; }
};

/// By the name of the unit type, over the type as it is defined and all of its spawns. In a scenario, only
/// the types that are spawned or summoned have an entry.
std::map<std::string_view, Ceilings> find_ceilings(const CheckedContent& content,
                                                   const Deliveries& deliveries);

}  // namespace phalanx::content::mistakes

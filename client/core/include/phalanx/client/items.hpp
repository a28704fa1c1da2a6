#pragma once

#include <cstdint>
#include <vector>

#include "phalanx/sim/ids.hpp"
#include "phalanx/sim/state.hpp"

namespace phalanx::client {

struct CarriedItem {
  sim::ItemId item = sim::ItemId::none;
  std::int32_t count = 0;
  /// How many of them are worn.
  std::int32_t equipped = 0;

  friend bool operator==(const CarriedItem&, const CarriedItem&) = default;
};

/// By item. Any state is safe to give. Under fog an enemy has none.
std::vector<CarriedItem> inventory_of(const sim::State& state, sim::UnitId unit);

}  // namespace phalanx::client

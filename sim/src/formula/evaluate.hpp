#pragma once

#include "phalanx/sim/context.hpp"
#include "phalanx/sim/formula.hpp"

namespace phalanx::sim {

struct Scope {
  UnitId holder = UnitId::none;
  UnitId source = UnitId::none;
  Inputs inputs;
  /// Null in a damage type's formula, which cannot name `stacks` or `remaining`.
  const Instance* instance = nullptr;
};

Fixed evaluate_formula(World& world, const Formula& formula, const Scope& scope);

}  // namespace phalanx::sim

#pragma once

#include "phalanx/sim/context.hpp"
#include "phalanx/sim/formula.hpp"

namespace phalanx::sim {

struct FormulaScope {
  UnitId holder = UnitId::none;
  UnitId source = UnitId::none;
  Inputs inputs;
  /// Null outside an effect.
  const Instance* instance = nullptr;
  /// Only in a team's formula, which has no holder.
  Team team = Team::none;
  /// What these two read as with no instance.
  Fixed stacks;
  Fixed remaining;

  [[nodiscard]] UnitId unit(Formula::Party party) const {
    return std::array{holder, source, inputs.other, inputs.it}[index(party)];
  }
};

/// In thousandths, and with room for sums far past what a Fixed holds.
std::int64_t evaluate_formula(const Combat& combat, const FormulaProgram& formula, const FormulaScope& scope);

}  // namespace phalanx::sim

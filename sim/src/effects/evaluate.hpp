#pragma once

#include "phalanx/sim/context.hpp"
#include "phalanx/sim/formula.hpp"
#include "world/world.hpp"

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

  /// Where the cast that led to this was aimed.
  std::optional<Point> spot;

  [[nodiscard]] UnitId unit(const World& world, Formula::Party party) const {
    if (party != Formula::Party::summoner)
      return std::array{holder, source, inputs.other, inputs.it}[index(party)];
    return holder != UnitId::none ? world.if_listed(world.roster.summoner[world.roster_row(holder)])
                                  : UnitId::none;
  }
};

/// In thousandths, and with room for sums far past what a Fixed holds.
std::int64_t evaluate_formula(const Combat& combat, const FormulaProgram& formula, const FormulaScope& scope);

/// Whether an effect or a unit type is one that a formula names.
inline bool is_match(const Formula::Match& match, std::int32_t definition, const Tags& tags) {
  return definition == match.definition || (match.tag >= 0 && tags[static_cast<std::size_t>(match.tag)]);
}

}  // namespace phalanx::sim

#include "phalanx/sim/shared_formula.hpp"

#include <algorithm>

namespace phalanx::sim {

bool reads_only_it(const FormulaProgram& formula) {
  const auto qualifies = [](const Formula::Step& step) {
    if (step.op >= Formula::Op::value && step.op <= Formula::Op::y)
      return step.party == Formula::Party::it && step.op != Formula::Op::remaining_of;
    return step.op == Formula::Op::constant || step.op == Formula::Op::time ||
           (step.op >= Formula::Op::add && step.op != Formula::Op::chance);
  };
  return std::ranges::all_of(formula.steps, qualifies) &&
         std::ranges::none_of(formula.matches,
                              [](const Formula::Match& match) { return match.source.has_value(); });
}

}  // namespace phalanx::sim

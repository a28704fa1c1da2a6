#include "phalanx/sim/shared_formula.hpp"

#include <algorithm>

namespace phalanx::sim {

bool reads_only_it(const FormulaProgram& formula) {
  using Op = Formula::Op;
  const auto qualifies = [](const Formula::Step& step) {
    if (step.op >= Op::value && step.op <= Op::y)
      return step.party == Formula::Party::it && step.op != Op::remaining_of;
    return step.op == Op::constant || step.op == Op::time || (step.op >= Op::add && step.op != Op::chance);
  };
  return std::ranges::all_of(formula.steps, qualifies) &&
         std::ranges::none_of(formula.matches,
                              [](const Formula::Match& match) { return match.source.has_value(); });
}

}  // namespace phalanx::sim

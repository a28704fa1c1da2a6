#include "phalanx/sim/formula.hpp"

#include <algorithm>

#include "phalanx/sim/ids.hpp"

namespace phalanx::sim {

bool FormulaProgram::reads(Party party) const {
  return std::ranges::any_of(
             steps,
             [&](const Step& step) {
               const bool reads_a_unit = step.op >= Op::value && step.op <= Op::distance;
               return step.op == Op::aggregate || step.op == Op::count_types ||
                      (reads_a_unit && step.party == party) ||
                      (step.op >= Op::same && step.op <= Op::distance && step.operand == number(party));
             }) ||
         std::ranges::any_of(matches, [&](const Match& match) { return match.source == party; });
}

bool FormulaProgram::reads_value(Party party, std::int32_t attribute) const {
  return std::ranges::any_of(steps, [&](const Step& step) {
    return step.op == Op::value && step.party == party && step.operand == attribute;
  });
}

bool FormulaProgram::has(Op op) const { return std::ranges::find(steps, op, &Step::op) != steps.end(); }

}  // namespace phalanx::sim

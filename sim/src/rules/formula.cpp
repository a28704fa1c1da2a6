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

bool FormulaProgram::reads_only_it() const {
  const auto qualifies = [](const Step& step) {
    if (step.op >= Op::value && step.op <= Op::y)
      return step.party == Party::it && step.op != Op::remaining_of;
    return step.op == Op::constant || step.op == Op::time || (step.op >= Op::add && step.op != Op::chance);
  };
  return std::ranges::all_of(steps, qualifies) &&
         std::ranges::none_of(matches, [](const Match& match) { return match.source.has_value(); });
}

bool FormulaProgram::has(Op op) const { return std::ranges::find(steps, op, &Step::op) != steps.end(); }

}  // namespace phalanx::sim

#pragma once

#include <array>
#include <string_view>

#include "phalanx/sim/detail/formula_program.hpp"

namespace phalanx::sim {

/// A compiled formula. `Instance::evaluate` works it out.
struct Formula : FormulaProgram {
  using Party = FormulaProgram::Party;

  static Formula constant(Fixed value) { return {{{{Op::constant, Party::holder, value.raw}}}}; }
  /// False for a key that was left out.
  explicit operator bool() const { return !steps.empty(); }
};

inline constexpr std::array<std::string_view, 5> party_names{"holder", "source", "other", "it", "summoner"};

}  // namespace phalanx::sim

#pragma once

#include "phalanx/sim/formula.hpp"

namespace phalanx::sim {

/// Whether a formula follows from the unit `it` and the time alone, with no roll or selection. A team can
/// then work it out once for all of its seekers.
[[nodiscard]] bool reads_only_it(const FormulaProgram& formula);

}  // namespace phalanx::sim

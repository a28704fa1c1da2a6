#pragma once

#include "phalanx/sim/component_setup.hpp"
#include "phalanx/sim/formula.hpp"
#include "phalanx/sim/keys.hpp"

namespace phalanx::sim {

/// A number or a formula, in an effect. Empty if the field is absent or wrong.
Formula compile_formula(Compilation& compilation, const Field& field, Reads reads);

/// Compiles the formula of a damage type, whose `target` stands where an effect's holder does.
Formula compile_damage_formula(Compilation& compilation, const Field& field);

}  // namespace phalanx::sim

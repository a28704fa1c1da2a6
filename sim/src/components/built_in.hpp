#pragma once

#include "phalanx/sim/registry.hpp"

namespace phalanx::sim {

void add_built_ins(Registry& registry);

}  // namespace phalanx::sim

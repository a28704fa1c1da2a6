#pragma once

#include "phalanx/sim/registry.hpp"

namespace phalanx::sample {

/// All of `phalanx-client`, returning its exit code. A game passes a registry with its own
/// components, and has a lockstep client.
int run_client(int argc, const char* const* argv, const sim::Registry& registry);

}  // namespace phalanx::sample

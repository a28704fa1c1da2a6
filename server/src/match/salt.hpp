#pragma once

#include <string>
#include <string_view>

#include "phalanx/sim/command.hpp"

namespace phalanx::server {

/// Makes a new key for a match's secret chance. It throws if the system has no randomness.
std::string random_chance_key();

/// Each tick's salt goes to clients with that tick, and tells nothing of the next. A restart works the same
/// ones out again, so they need no write of their own.
sim::Command salt_for(std::string_view key, sim::Tick tick);

}  // namespace phalanx::server

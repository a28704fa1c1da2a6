#pragma once

#include <string>

#include "phalanx/sample/player.hpp"

namespace phalanx::sample {

/// What `--json` prints.
std::string json_report(const Player& player);

}  // namespace phalanx::sample

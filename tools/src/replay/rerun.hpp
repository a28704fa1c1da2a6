#pragma once

#include <string>

#include "replay/batch.hpp"

namespace phalanx::tools {

/// Plays a recording's commands under its rules with a patch on them, beside what was recorded.
Finding rerun_recording(const std::string& file, const sim::Node& patch, const sim::Registry& registry);

}  // namespace phalanx::tools

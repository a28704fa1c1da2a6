#pragma once

#include <cstdint>
#include <string>

#include "recording_file.hpp"

namespace phalanx::tools::view {

/// What never changes about a recording, as JSON: its tables, its zones, and the names behind every id and
/// enum. `Manifest` in the page's types.d.ts describes it.
std::string describe_recording(const RecordingFile& recording, std::int32_t stretch_ticks);

}  // namespace phalanx::tools::view

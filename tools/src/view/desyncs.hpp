#pragma once

#include <filesystem>

#include "json.hpp"

namespace phalanx::tools::view {

/// The reports `NAME.desync-N.json` beside `NAME.phx`, as `reports`, and as `unreadable` the names of such
/// files that are no report.
Json read_desync_reports(const std::filesystem::path& recording);

}  // namespace phalanx::tools::view

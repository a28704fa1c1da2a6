#pragma once

#include <filesystem>
#include <string_view>

namespace phalanx::tools {

/// Fails if a report with this name would take the place of a recording or of content. Call it before the
/// work.
void check_report_name(std::string_view flag, const std::filesystem::path& file);

/// Over any file of that name.
void write_report(const std::filesystem::path& file, std::string_view text);

}  // namespace phalanx::tools

#pragma once

#include <map>
#include <string_view>

namespace phalanx::tools::view {

/// The files of tools/viewer/page, by name. The build writes the definition.
const std::map<std::string_view, std::string_view>& page_files();

}  // namespace phalanx::tools::view

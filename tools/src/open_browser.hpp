#pragma once

#include <string>

namespace phalanx::tools {

/// Shows the address in the user's browser, or says on stderr that it cannot.
void open_browser(std::string url);

}  // namespace phalanx::tools

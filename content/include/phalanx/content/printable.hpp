#pragma once

#include <string>
#include <string_view>

namespace phalanx::content {

/// The text as valid UTF-8 with its control characters written as \xNN, so that a terminal shows it
/// and does not obey it.
std::string printable(std::string_view text);

}  // namespace phalanx::content

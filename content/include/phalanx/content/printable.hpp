#pragma once

#include <string>
#include <string_view>

namespace phalanx::content {

/// Gives the text as valid UTF-8 that a terminal shows and does not obey. Each control character is written
/// as `stand_in`, or as \xNN if there is none.
std::string printable(std::string_view text, std::string_view stand_in = {});

}  // namespace phalanx::content

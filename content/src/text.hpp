#pragma once

#include <string>
#include <string_view>

#include "phalanx/content/decode_text.hpp"

namespace phalanx::content {

/// Equal for texts that differ only in case or width, in any script.
std::string fold_case(std::string_view text);

/// Full-width digits and punctuation, and odd spaces, as their plain forms.
std::string plain_forms(std::string_view text);

/// Without the white space and invisible characters at its ends.
std::string trim(std::string_view text);

/// "units.toml:12".
std::string place_of(const sim::Origin& origin);

}  // namespace phalanx::content

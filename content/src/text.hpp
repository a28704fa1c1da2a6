#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "phalanx/sim/diagnostics.hpp"

namespace phalanx::content {

/// A file's bytes as composed UTF-8, with no byte-order mark and with \n at the end of each line. The
/// bytes are UTF-8 unless their mark says otherwise.
std::optional<std::string> decode_text(const std::string& bytes, const sim::Origin& file,
                                       sim::Diagnostics& diagnostics);

/// Equal for texts that differ only in case or width, in any script.
std::string fold_case(std::string_view text);

/// Full-width digits and punctuation, and odd spaces, as their plain forms.
std::string plain_forms(std::string_view text);

/// Without the white space and invisible characters at its ends.
std::string trim(std::string_view text);

/// "units.toml:12".
std::string place_of(const sim::Origin& origin);

}  // namespace phalanx::content

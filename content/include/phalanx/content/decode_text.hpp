#pragma once

#include <optional>
#include <string>

#include "phalanx/sim/diagnostics.hpp"

namespace phalanx::content {

/// A file's bytes as composed UTF-8, with no byte-order mark and with \n at the end of each line. The
/// bytes are UTF-8 unless their mark says otherwise.
std::optional<std::string> decode_text(const std::string& bytes, const sim::Origin& file,
                                       sim::Diagnostics& diagnostics);

}  // namespace phalanx::content

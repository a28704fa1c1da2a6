#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "phalanx/sim/ids.hpp"

/// A save is a recording that stops early, and so looks like one that was cut between two chunks. A seal,
/// which is an empty note, marks its true end. A complete recording has its trailer for that, and gets no
/// seal.
namespace phalanx::proto {

/// The tick is the last that the recording has.
std::string sealed(std::string recording, sim::Tick last_tick);

/// Gives the recording that was sealed, or nothing if the bytes do not end where it did.
std::optional<std::string_view> unsealed(std::string_view saved);

}  // namespace phalanx::proto

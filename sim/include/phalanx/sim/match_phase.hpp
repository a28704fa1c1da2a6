#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace phalanx::sim {

/// The server and its clients share this, in the order of the protocol's Phase. A battle never reads it.
enum class MatchPhase : std::uint8_t { waiting, deploying, running, paused, stalled, over };
inline constexpr std::array<std::string_view, 6> match_phase_names{"waiting", "deploying", "running",
                                                                   "paused",  "stalled",   "over"};

}  // namespace phalanx::sim

#pragma once

#include <array>

#include "canvas.hpp"

namespace phalanx::sample {

inline constexpr Style faint{242};
inline constexpr Style good{78};
inline constexpr Style bad{203, 0, true};

inline Style team_style(sim::Cell team) {
  constexpr std::array<std::uint8_t, 6> inks{250, 75, 209, 114, 221, 213};
  return {inks.at(static_cast<std::size_t>(team) % inks.size()), 0, true};
}

}  // namespace phalanx::sample

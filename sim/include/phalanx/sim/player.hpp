#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace phalanx::sim {

/// Who gives a seat's orders. `stand_in` is the computer in a human's seat.
enum class Player : std::int32_t { human, computer, stand_in };
inline constexpr std::array<std::string_view, 3> player_names{"human", "computer", "stand_in"};

}  // namespace phalanx::sim

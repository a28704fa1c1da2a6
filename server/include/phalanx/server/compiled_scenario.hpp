#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "phalanx/content/scenario.hpp"
#include "phalanx/server/spec.hpp"
#include "phalanx/sim/registry.hpp"

/// The file that a local battle is made from. docs/local.md specifies it.
namespace phalanx::server {

inline constexpr std::uint32_t compiled_format = 1;
inline constexpr std::string_view local_match_id = "local";

/// The scenario's expectations are left out.
std::string encode_compiled(const content::Scenario& scenario);
/// The error says whether the bytes are foreign, cut, damaged or for another revision.
sim::Result<content::Scenario> decode_compiled(std::string_view bytes, const sim::Registry& registry);

/// The match in which one player has this seat, or with none only watches, and the computer has all others.
/// It has no secret chance, since the player's machine could keep no secret.
sim::Result<MatchSpec> local_spec(content::Scenario scenario, sim::SeatId seat);

/// The seats that a player may take.
std::vector<sim::SeatSetup> human_seats(const sim::Setup& setup);

}  // namespace phalanx::server

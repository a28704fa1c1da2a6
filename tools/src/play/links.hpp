#pragma once

#include <filesystem>
#include <string>

#include "phalanx/client/address.hpp"
#include "phalanx/sim/setup.hpp"

namespace phalanx::tools::play {

/// The secret that signs a game's tokens and links. It is kept in the folder, which is closed to other users,
/// so that they still hold after a restart.
std::string keep_secret(const std::filesystem::path& folder);

/// The part of a link that nobody can guess. Whoever has it can take the seat.
std::string key_of(const std::string& secret, const std::string& match, sim::SeatId seat);

/// The host by which another person can reach what listens on this one.
std::string host_for_others(const std::string& listening);

}  // namespace phalanx::tools::play

#pragma once

#include <boost/asio/io_context.hpp>

#include <cstdint>
#include <random>

#include "load/crowd.hpp"

namespace phalanx::tools::load {

/// What the clients of a crowd share. Only its thread touches it.
struct Venue {
  asio::io_context io{1};
  std::uint16_t port = 0;
  std::mt19937_64 chance;
  /// Of the newest match.
  std::string spectator_token;
  CrowdNews news;
};

}  // namespace phalanx::tools::load

#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "phalanx/server/greeter.hpp"

namespace phalanx::server {

using WallTime = std::chrono::system_clock::time_point;

/// Join tokens: JWTs, signed with HS256, with the claims `match`, `seat` (a team, or 0 to watch) and `exp`.
class Tokens {
 public:
  /// The first secret signs and any verifies, so that they can be rotated. With none, anyone is let in.
  explicit Tokens(std::vector<std::string> secrets) : secrets_(std::move(secrets)) {}

  [[nodiscard]] bool are_required() const { return !secrets_.empty(); }
  /// Empty if there is no secret.
  [[nodiscard]] std::string mint(std::string_view match, sim::Team seat, WallTime expiry) const;
  /// Takes the token out of an arrival, and fills in the match and the seat that it vouches for.
  [[nodiscard]] std::optional<Rejection> authorize(Arrival& arrival, WallTime now) const;

 private:
  std::vector<std::string> secrets_;
};

}  // namespace phalanx::server

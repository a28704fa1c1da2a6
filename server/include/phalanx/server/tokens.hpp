#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "phalanx/server/greeter.hpp"

namespace phalanx::server {

using WallTime = std::chrono::system_clock::time_point;

/// Join tokens: JWTs, signed with HS256, with the claims `match`, `seat` (its number, or 0 to watch) and
/// `exp`. A spectator's may have `view`, the team whose view it gets under fog.
class Tokens {
 public:
  /// The first secret signs and any verifies, so that they can be rotated. With none, anyone is let in.
  /// A token that has an `aud` must name the audience there.
  explicit Tokens(std::vector<std::string> secrets, std::string audience = "phalanx")
      : secrets_(std::move(secrets)), audience_(std::move(audience)) {}

  [[nodiscard]] bool are_required() const { return !secrets_.empty(); }
  /// Each call gives another token, or an empty one if there is no secret.
  [[nodiscard]] std::string mint(std::string_view match, sim::SeatId seat, WallTime expiry,
                                 sim::Team view = sim::Team::none) const;
  /// Takes the token out of an arrival, and fills in the match and the seat that it vouches for. A player's
  /// expired token passes, since only the match knows whether that player is coming back. The match also
  /// checks that the seat is of the team that the hello asks for.
  [[nodiscard]] std::optional<Rejection> authorize(Arrival& arrival, WallTime now) const;

 private:
  std::vector<std::string> secrets_;
  std::string audience_;
};

}  // namespace phalanx::server

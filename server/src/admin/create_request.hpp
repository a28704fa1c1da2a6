#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "phalanx/server/spec.hpp"
#include "phalanx/sim/keys.hpp"

namespace phalanx::server {

/// A request to create a match, as far as it can be read without its scenario.
struct CreateRequest {
  std::string id;
  std::string scenario;
  std::optional<std::uint64_t> seed;
  std::optional<std::int32_t> ticks;
  MatchPolicy policy;
  /// As in the body.
  std::optional<sim::Node> rosters;
  /// Of the request alone, so that it stays the same when packs or the server's settings change.
  std::uint64_t fingerprint = 0;
};

inline constexpr std::string_view name_rule =
    "must be 1 to 64 letters, digits, '-', '_' and '.', beginning with a letter or a digit";

sim::Result<CreateRequest> read_create_request(sim::Node body, const MatchPolicy& defaults);

/// The scenario, set up as the request says, with a random seed if that has none. It shares the rules.
sim::Result<MatchSpec> make_spec(const CreateRequest& request, content::Scenario scenario);

/// Puts each roster in the place of its team's spawns in the set-up document, which is then yet to be read.
/// The spawns that stay come first, and the rosters follow by team. The script follows the units that stay,
/// and loses the commands that name any other.
void apply_rosters(const sim::Field& rosters, MatchSpec& spec);

}  // namespace phalanx::server

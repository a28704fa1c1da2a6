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
  /// These are as in the body.
  std::optional<sim::Node> rosters;
  std::optional<sim::Node> seats;
  sim::Node meta;
  /// Of the request alone, so that it stays the same when packs or the server's settings change.
  std::uint64_t fingerprint = 0;
};

inline constexpr std::string_view name_rule =
    "must be 1 to 64 letters, digits, '-', '_' and '.', beginning with a letter or a digit";

sim::Result<CreateRequest> read_create_request(sim::Node body, const MatchPolicy& defaults);

/// The scenario, set up as the request says, with a random seed if that has none. It shares the rules.
sim::Result<MatchSpec> make_spec(const CreateRequest& request, content::Scenario scenario);

/// Reads a `meta` of at most this many bytes. It is empty if the field is absent or wrong.
sim::Node read_meta(const sim::Field& field, std::size_t max_bytes);

/// Reads the number of one of the battle's seats. It gives nothing if the field is absent or wrong.
std::optional<sim::SeatSetup> read_seat(const sim::Field& field, const sim::Setup& setup);
/// Gives the listed seats their players, in the set-up and in its document, and their `meta`.
void apply_seats(const sim::Field& seats, MatchSpec& spec);

/// Puts each roster in the place of its team's or its seat's starting army in the set-up document, which is
/// then yet to be read. The spawns that stay come first, and the rosters follow by team and seat. The script
/// follows the starting units that stay, and loses the commands that name any other.
void apply_rosters(const sim::Field& rosters, MatchSpec& spec);

}  // namespace phalanx::server

#pragma once

#include <nlohmann/json.hpp>

#include <string>

#include "phalanx/server/result.hpp"

/// Results as JSON, in which they are stored and the admin interface answers.
namespace phalanx::server {

using Json = nlohmann::ordered_json;

/// The text is one line, with its newline. Bytes that are not UTF-8 are replaced.
std::string json_line(const Json& json);

/// No team is null, and so is no seat.
Json team_json(sim::Team team);
Json seat_json(sim::SeatId seat);
Json status_json(const SeatStatus& seat);
/// A summary leaves out the units and the fingerprint.
Json summary_json(const MatchResult& result);
Json unit_json(const UnitResult& unit);

// These two throw `std::exception` at what `summary_json` and `unit_json` did not write.
MatchResult summary_from_json(const Json& json);
UnitResult unit_from_json(const Json& json);

}  // namespace phalanx::server

#pragma once

#include <nlohmann/json.hpp>

#include <string>

#include "phalanx/server/match.hpp"
#include "phalanx/server/result.hpp"

/// What the admin interface answers with, and results are stored as.
namespace phalanx::server {

using Json = nlohmann::ordered_json;

/// On one line, with its end. Bytes that are not UTF-8 are replaced.
std::string json_line(const Json& json);

Json match_json(const MatchView& match);
/// Without the units and the fingerprint.
Json summary_json(const MatchResult& result);
Json unit_json(const UnitResult& unit);

// These two throw `std::exception` at what the two above did not write.
MatchResult summary_from_json(const Json& json);
UnitResult unit_from_json(const Json& json);

}  // namespace phalanx::server

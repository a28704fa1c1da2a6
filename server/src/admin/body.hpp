#pragma once

#include <string_view>

#include "phalanx/sim/diagnostics.hpp"
#include "phalanx/sim/document.hpp"

namespace phalanx::server {

/// A request's JSON object as a document, so that the readers of files can read it. The origin of each value
/// is the path of the object that holds it, such as "rosters[0].units[2]". A member that is null is left out,
/// and a whole number of 2^63 or more becomes its digits. An empty body is an empty object.
sim::Result<sim::Node> parse_body(std::string_view text);

/// The first few errors, each after its path.
sim::Error describe_errors(const sim::Diagnostics& diagnostics);

}  // namespace phalanx::server

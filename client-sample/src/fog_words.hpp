#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "phalanx/client/session.hpp"

namespace phalanx::sample {

/// "team 2's view", or "everything, 120 s behind"
std::string view_text(const client::Session& session);

/// By id: the `sim::Sighting` of each unit that a view has. It is empty for any other state, and if the units
/// are more than `most`.
std::map<sim::Cell, sim::Cell> sighting_statuses(const sim::State& state, std::size_t most);

/// Who has come into sight, left it or been found dead since those statuses. `events` tell of the rest.
std::vector<std::string> sighting_news(const client::Session& session,
                                       const std::map<sim::Cell, sim::Cell>& before,
                                       std::span<const sim::Event> events);

/// A line for each unit that is out of sight.
std::vector<std::string> last_seen_lines(const client::Session& session);

}  // namespace phalanx::sample

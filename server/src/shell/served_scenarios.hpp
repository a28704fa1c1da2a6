#pragma once

#include "shell/resumer.hpp"

namespace phalanx::server {

/// Maps a scenario's name to the id of its match.
using ScenarioMatches = std::map<std::string, std::string>;

/// Whether a restart would take a match with this id for the scenario's own.
bool is_kept_for(const std::string& id, const std::string& scenario);

/// Gives each scenario its unfinished match, or else a new one under an id that no file has. It blocks.
sim::Result<ScenarioMatches> serve_scenarios(std::vector<content::Scenario> scenarios,
                                             const ServerOptions& options, const MatchStore& store,
                                             MatchRegistry& matches, MatchCreator& creator, Resumer& resumer);

}  // namespace phalanx::server

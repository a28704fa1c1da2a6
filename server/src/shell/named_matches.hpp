#pragma once

#include <map>
#include <string>
#include <vector>

#include "shell/resumer.hpp"

namespace phalanx::server {

/// From a scenario's name to the id of its match.
using MatchNames = std::map<std::string, std::string>;

/// Whether a restart would take a match with this id for the scenario's own.
bool is_kept_for(const std::string& id, const std::string& scenario);

/// Gives each scenario its unfinished match, or else a new one under an id that no file has. It blocks.
sim::Result<MatchNames> host_scenarios(std::vector<content::Scenario> scenarios, Services& services,
                                       Crew& crew, Resumer& resumer);

}  // namespace phalanx::server

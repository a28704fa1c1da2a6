#include "phalanx/server/replay.hpp"

#include <memory>

namespace phalanx::server {

Foregone recorded_outcome(const proto::Playback& playback) {
  Foregone end{.tick = playback.tick()};
  const std::optional<proto::RecordedEnding>& ending = playback.ending();
  if (!ending) return end;
  end.winner = ending->outcome.winner;
  if (ending->reason == "surrender") end.reason = EndReason::surrender;
  if (ending->reason == "abandoned") end.reason = EndReason::abandoned;
  return end;
}

content::Scenario scenario_to_stream(const std::string& name, const proto::Playback& playback) {
  const proto::RecordingHeader& header = *playback.header();
  const auto rules = std::make_shared<sim::Rules>();
  rules->catalog = header.catalog;
  rules->encoded = header.rules;
  rules->hash = header.rules_hash;
  content::Scenario scenario{
      .name = name, .rules = rules, .setup = {.seed = header.seed}, .player_commands = 0};
  // The server counts a match's units from its spawns.
  for (const sim::Cell units : playback.state().column("teams", "starting_units"))
    scenario.setup.spawns.push_back({.count = units});
  return scenario;
}

}  // namespace phalanx::server

#include "replay/replay_match.hpp"

#include <filesystem>

#include "phalanx/server/replay.hpp"
#include "recording_file.hpp"

namespace phalanx::tools {

ReplayMatch replay_match_of(const std::string& file, const sim::Registry& registry) {
  RecordingFile recording(file, registry);
  content::Blueprint blueprint = blueprint_of(recording.header());
  blueprint.name = std::filesystem::path(file).stem().string();
  while (recording.step()) add_commands(recording, blueprint);

  // Afterwards, so that it covers all that was read of a file that is still growing.
  const auto source = std::make_shared<proto::FileSource>(open_recording(file));
  if (const auto fault = proto::verify(*source, registry).fault;
      fault && fault->kind != proto::FaultKind::cut) {
    const bool is_foreign = fault->kind == proto::FaultKind::other_revision ||
                            fault->kind == proto::FaultKind::missing_components;
    if (!is_foreign || recording.header().hash_scheme != sim::hash_scheme)
      throw Failure(exit_for_fault(fault->kind), file + ": " + fault->message);
    ReplayMatch streamed{server::scenario_to_stream(blueprint.name, recording.playback()),
                         server::recorded_outcome(recording.playback())};
    streamed.end.streamed = source;
    return streamed;
  }
  sim::Diagnostics diagnostics;
  std::optional<content::Scenario> scenario = content::build(blueprint, registry, diagnostics);
  if (!scenario) throw Failure(Exit::check_failed, file + ": " + diagnostics.error_text());
  scenario->player_commands = 0;
  return {*std::move(scenario), server::recorded_outcome(recording.playback())};
}

}  // namespace phalanx::tools

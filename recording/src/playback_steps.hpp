#pragma once

#include <memory>
#include <span>
#include <vector>

#include "phalanx/sim/rules.hpp"
#include "recording_reader.hpp"

/// The steps that playing and verifying share. Each takes what the reader found last, and may throw
/// FaultException.
namespace phalanx::proto {

/// The rules, if this build can run the recording again.
std::shared_ptr<const sim::Rules> rules_to_run(const RecordingHeader& header, const sim::Registry& registry);

/// `what` names the state. Under another hash scheme there is nothing to compare.
void check_hash(const RecordingReader& reader, const sim::State& state, std::uint64_t recorded,
                const char* what);

/// Gives the keyframe's state, checked against its own hash.
sim::State keyframe_state(const RecordingReader& reader);
sim::Battle keyframe_battle(const RecordingReader& reader, std::shared_ptr<const sim::Rules> rules);
void apply_recorded_delta(const RecordingReader& reader, sim::State& state);
std::vector<RecordedCommand> recorded_commands(const RecordingReader& reader);
const sim::TickReport& run_again(const RecordingReader& reader, std::span<const RecordedCommand> recorded,
                                 sim::Battle& battle);

}  // namespace phalanx::proto

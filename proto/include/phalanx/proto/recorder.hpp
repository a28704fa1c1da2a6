#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "phalanx/proto/recording.hpp"
#include "phalanx/proto/storage.hpp"

namespace phalanx::v1 {
class Delta;
}

namespace phalanx::proto {

struct RecorderOptions {
  bool deltas = true;
  /// The battle must then report its events.
  bool events = true;
  std::int32_t keyframe_every_ticks = 300;
};

/// What a server knows of a tick besides, or has worked out already.
struct TickExtras {
  /// One for each command, or none if all are the scenario's.
  std::span<const CommandOrigin> origins;
  /// The delta from the tick before. Pass it on tick 1 and on every tick after it, and the recorder
  /// keeps no copy of the state.
  const v1::Delta* delta = nullptr;
  std::optional<std::uint64_t> hash;
};

/// The header for a battle at tick 0 that was started from `setup`.
RecordingHeader describe_battle(std::string name, const sim::Battle& battle, const sim::Node& setup_document,
                                const sim::Setup& setup);

/// Records a battle as it runs. Once the sink has failed, every call gives that error and writes
/// nothing, so the file is at worst cut.
class Recorder {
 public:
  /// Writes the header and tick 0. The sink must outlive the recorder.
  static sim::Result<Recorder> start(Sink& sink, RecordingHeader header, const sim::Battle& battle,
                                     RecorderOptions options = {});

  Recorder(Recorder&& other) noexcept;
  Recorder& operator=(Recorder&& other) noexcept;
  ~Recorder();

  /// Call it after each `battle.step(commands)`. Ticks wait in memory until they fill a chunk.
  sim::Result<> record(const sim::Battle& battle, std::span<const sim::Command> commands,
                       const sim::TickReport& report, const TickExtras& extras = {});
  /// Flushes, and writes down a command that is to run on a later tick, so that it may be acknowledged.
  /// It is recorded again with that tick, if the match gets there.
  sim::Result<> promise(sim::Tick runs_on, const sim::Command& command, CommandOrigin origin);
  /// Hands every tick so far to the sink.
  sim::Result<> flush();
  /// Completes the recording. With no reason it gives the name of the outcome's ending, or "stopped".
  sim::Result<> finish(sim::Outcome outcome, std::string_view reason = {});

 private:
  class Writer;
  explicit Recorder(std::unique_ptr<Writer> writer);

  std::unique_ptr<Writer> writer_;
};

}  // namespace phalanx::proto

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

namespace phalanx::proto {

struct Recovery;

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
  /// The encoded delta from the tick before. Once it has been passed it must be on every tick, for the
  /// recorder then keeps no copy of the state.
  std::optional<std::string_view> delta;
  std::optional<std::uint64_t> hash;
};

/// The header for a battle at tick 0 that was started from `setup`.
RecordingHeader describe_battle(std::string name, const sim::Battle& battle, const sim::Node& setup_document,
                                const sim::Setup& setup);

/// Records a battle as it runs. Once the sink has failed, every call gives that error and writes
/// nothing, so the file is at worst cut.
class Recorder {
 public:
  /// Begins a file that takes only notes until `begin`. The sink must outlive the recorder.
  static sim::Result<Recorder> open(Sink& sink, RecorderOptions options = {});
  /// `open` and `begin` in one.
  static sim::Result<Recorder> start(Sink& sink, RecordingHeader header, const sim::Battle& battle,
                                     RecorderOptions options = {});
  /// Goes on with a file that has been cut to `sound_bytes`, and first writes whatever the cut left due.
  /// The recovery has no fault, and still holds its battle if it had one: if not, `begin` is yet to come.
  /// One with an ending is completed here, and takes nothing more. Deltas and events stay as the header says.
  static sim::Result<Recorder> resume(Sink& sink, const Recovery& recovery, RecorderOptions options = {});

  Recorder(Recorder&& other) noexcept;
  Recorder& operator=(Recorder&& other) noexcept;
  ~Recorder();

  /// Flushes, and writes bytes that mean nothing to a reader. `recover` gives them back.
  sim::Result<> note(std::string_view bytes);
  /// Writes the header and tick 0. The calls below come after it. If the header has the tables of an older
  /// revision, the battle must have been upgraded from them, and the recording keeps to those.
  sim::Result<> begin(RecordingHeader header, const sim::Battle& battle);
  /// This and the `record` that takes a state are for ticks that no battle here runs.
  sim::Result<> begin(RecordingHeader header, const sim::State& state, std::uint64_t hash);

  /// Call it after each `step(commands)` of the battle that it began or resumed with. Ticks wait in memory
  /// until they fill a chunk.
  sim::Result<> record(const sim::Battle& battle, std::span<const sim::Command> commands,
                       const sim::TickReport& report, const TickExtras& extras = {});
  sim::Result<> record(const sim::State& state, std::span<const sim::Command> commands,
                       const sim::TickReport& report, const TickExtras& extras);
  /// Writes down a command that is to run on a later tick, so that it may be acknowledged. It first flushes,
  /// unless the ticks so far lie within a horizon. The command is recorded again with its tick, if the match
  /// gets there.
  sim::Result<> promise(sim::Tick runs_on, const sim::Command& command, CommandOrigin origin);
  /// Writes that ticks up to this one may be shown, with no input but the promises written. It does not
  /// flush. The last one written counts, so a match that stops may draw it back.
  sim::Result<> horizon(sim::Tick tick);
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

#include "phalanx/proto/recorder.hpp"

#include <utility>

#include "chunk.hpp"
#include "phalanx/proto/convert.hpp"
#include "phalanx/proto/delta.hpp"
#include "recording_header.hpp"

namespace phalanx::proto {

class Recorder::Writer {
 public:
  Writer(Sink& sink, const RecordingHeader& header, const sim::Battle& battle, RecorderOptions options)
      : sink_(&sink), options_(options) {
    append(encode_preamble(recording_format));
    write_chunk({ChunkKind::header}, to_proto(header).SerializeAsString());
    write_keyframe(battle.state(), battle.hash());
    if (options.deltas) encoder_.emplace(battle.state());
  }

  [[nodiscard]] const sim::Result<>& status() const { return status_; }

  void record(const sim::Battle& battle, std::span<const sim::Command> commands,
              const sim::TickReport& report, const TickExtras& extras) {
    // Enough for zstd to find what ticks have in common, and little to read past on a seek.
    constexpr std::size_t full_chunk_bytes = std::size_t{256} * 1024;

    if (!status_) return;
    sim::ensure(!finished_ && battle.tick() == tick_ + 1, "every tick is recorded, in order");
    tick_ = battle.tick();
    const std::uint64_t hash = extras.hash ? *extras.hash : battle.hash();

    one_tick_.Clear();
    v1::RecordedTick& tick = *one_tick_.add_ticks();
    tick.set_hash(hash);
    add_commands(commands, report.verdicts, extras.origins, tick);
    if (options_.deltas) delta_to(battle.state(), extras.delta).SerializeToString(tick.mutable_delta());
    if (options_.events) add_events(report.events, *tick.mutable_events());
    // Messages that are joined end to end parse as one.
    one_tick_.AppendToString(&waiting_);

    const bool keyframe_due = tick_.count % options_.keyframe_every_ticks == 0;
    if (keyframe_due || waiting_.size() >= full_chunk_bytes) flush();
    if (keyframe_due) write_keyframe(battle.state(), hash);
  }

  void promise(sim::Tick runs_on, const sim::Command& command, CommandOrigin origin) {
    if (!status_) return;
    sim::ensure(!finished_ && runs_on > tick_, "a promise is for a tick to come");
    flush();
    v1::PromiseChunk promised;
    promised.set_tick(runs_on.count);
    *promised.mutable_command() = to_proto(command);
    promised.set_seat(origin.seat);
    promised.set_sequence(origin.sequence);
    write_chunk({ChunkKind::promise, tick_, tick_, true}, promised.SerializeAsString());
  }

  void flush() {
    if (written_tick_ == tick_) return;
    write_chunk({ChunkKind::ticks, written_tick_ + 1, tick_}, waiting_);
    waiting_.clear();
    written_tick_ = tick_;
  }

  void finish(sim::Outcome outcome, std::string_view reason) {
    if (!status_) return;
    sim::ensure(!std::exchange(finished_, true), "a recording is finished once");
    flush();
    const std::uint64_t index_offset = offset_;
    write_chunk({ChunkKind::index, tick_, tick_}, index_.SerializeAsString());
    v1::EndingChunk ending;
    *ending.mutable_outcome() = to_proto(outcome);
    ending.set_reason(valid_utf8(reason));
    write_chunk({ChunkKind::ending, tick_, tick_}, ending.SerializeAsString());
    write_chunk({ChunkKind::trailer, tick_, tick_}, little_endian(index_offset, trailer_body_bytes));
  }

 private:
  static void add_commands(std::span<const sim::Command> commands, std::span<const sim::Verdict> verdicts,
                           std::span<const CommandOrigin> origins, v1::RecordedTick& tick) {
    sim::ensure(verdicts.size() == commands.size(), "each command has a verdict");
    sim::ensure(origins.empty() || origins.size() == commands.size(), "each command has an origin");
    for (std::size_t i = 0; i < commands.size(); ++i) {
      v1::RecordedCommand& recorded = *tick.add_commands();
      *recorded.mutable_command() = to_proto(commands[i]);
      recorded.set_verdict(to_proto(verdicts[i]));
      if (origins.empty()) continue;
      recorded.set_seat(origins[i].seat);
      recorded.set_sequence(origins[i].sequence);
    }
  }

  const v1::Delta& delta_to(const sim::State& state, const v1::Delta* given) {
    if (given != nullptr && tick_.count == 1) encoder_.reset();
    if (encoder_) return encoder_->advance(state);
    if (given == nullptr) sim::broken_invariant("who passes the first delta passes them all");
    return *given;
  }

  void write_keyframe(const sim::State& state, std::uint64_t hash) {
    index_.add_ticks(tick_.count);
    index_.add_offsets(offset_);
    v1::KeyframeChunk keyframe;
    keyframe.set_hash(hash);
    *keyframe.mutable_snapshot() = make_snapshot(state);
    if (has_room_for(keyframe.ByteSizeLong()))
      write_chunk({ChunkKind::keyframe, tick_, tick_}, keyframe.SerializeAsString());
  }

  bool has_room_for(std::size_t body_bytes) {
    if (status_ && body_bytes > max_chunk_body_bytes)
      status_ = sim::Error{"the battle is too large to record: a chunk holds at most 1 GiB"};
    return static_cast<bool>(status_);
  }

  void write_chunk(const ChunkLabel& label, std::string_view body) {
    if (has_room_for(body.size())) append(encode_chunk(label, body, offset_));
  }

  void append(std::string_view bytes) {
    status_ = sink_->append(bytes);
    offset_ += bytes.size();
  }

  Sink* sink_;
  RecorderOptions options_;
  sim::Result<> status_;
  std::uint64_t offset_ = 0;
  sim::Tick tick_;
  sim::Tick written_tick_;
  bool finished_ = false;
  std::optional<DeltaEncoder> encoder_;
  v1::TicksChunk one_tick_;
  std::string waiting_;
  v1::IndexChunk index_;
};

sim::Result<Recorder> Recorder::start(Sink& sink, RecordingHeader header, const sim::Battle& battle,
                                      RecorderOptions options) {
  sim::ensure(battle.tick().count == 0, "a recording starts at tick 0");
  if (options.keyframe_every_ticks < 1) return sim::Error{"keyframes must be at least 1 tick apart"};
  header.has_deltas = options.deltas;
  header.has_events = options.events;
  auto writer = std::make_unique<Writer>(sink, header, battle, options);
  if (!writer->status()) return writer->status().error();
  return Recorder(std::move(writer));
}

Recorder::Recorder(std::unique_ptr<Writer> writer) : writer_(std::move(writer)) {}
Recorder::Recorder(Recorder&& other) noexcept = default;
Recorder& Recorder::operator=(Recorder&& other) noexcept = default;
Recorder::~Recorder() = default;

sim::Result<> Recorder::record(const sim::Battle& battle, std::span<const sim::Command> commands,
                               const sim::TickReport& report, const TickExtras& extras) {
  writer_->record(battle, commands, report, extras);
  return writer_->status();
}

sim::Result<> Recorder::promise(sim::Tick runs_on, const sim::Command& command, CommandOrigin origin) {
  writer_->promise(runs_on, command, origin);
  return writer_->status();
}

sim::Result<> Recorder::flush() {
  writer_->flush();
  return writer_->status();
}

sim::Result<> Recorder::finish(sim::Outcome outcome, std::string_view reason) {
  if (reason.empty())
    reason =
        outcome.ending == sim::Ending::running ? "stopped" : sim::ending_names[sim::index(outcome.ending)];
  writer_->finish(outcome, reason);
  return writer_->status();
}

}  // namespace phalanx::proto

#include "phalanx/proto/recorder.hpp"

#include <algorithm>
#include <utility>

#include "chunk.hpp"
#include "index.hpp"
#include "phalanx/proto/convert.hpp"
#include "phalanx/proto/delta.hpp"
#include "phalanx/proto/recovery.hpp"
#include "recording_header.hpp"

namespace phalanx::proto {

class Recorder::Writer {
 public:
  Writer(Sink& sink, RecorderOptions options, std::uint64_t offset)
      : sink_(&sink), options_(options), offset_(offset) {
    if (options.keyframe_every_ticks < 1) {
      status_ = sim::Error{"keyframes must be at least 1 tick apart"};
    } else if (offset == 0) {
      append(encode_preamble(recording_format));
    }
  }

  [[nodiscard]] const sim::Result<>& status() const { return status_; }

  void begin(RecordingHeader header, const sim::Battle& battle) {
    sim::ensure(battle.tick().count == 0, "a recording begins at tick 0");
    if (header.revision < sim::revision && !battle.state().has_schema_of(header.schema))
      older_tables_ = header.schema;
    const sim::State& state = shown_state(battle);
    begin(std::move(header), state, older_tables_ ? sim::hash(state) : battle.hash());
    if (older_tables_) write_upgrade(battle);
  }

  void begin(RecordingHeader header, const sim::State& state, std::uint64_t hash) {
    if (!status_) return;
    sim::ensure(stage_ == Stage::opened, "a recording begins once");
    header.has_deltas = options_.deltas;
    header.has_events = options_.events;
    write_chunk({ChunkKind::header}, to_proto(header).SerializeAsString());
    follow(state, {});
    write_keyframe(state, hash);
  }

  void go_on(const Recovery& recovery) {
    if (!status_ || !recovery.header) return;
    if (!recovery.battle) sim::broken_invariant("a recovery keeps its battle until it is resumed");
    options_.deltas = recovery.header->has_deltas;
    options_.events = recovery.header->has_events;
    keyframes_ = recovery.keyframes;
    if (recovery.header->revision != sim::revision) older_tables_ = recovery.header->schema;
    const sim::State& state = shown_state(*recovery.battle);
    follow(state, recovery.battle->tick());
    if (recovery.ending) {
      stage_ = Stage::finished;
      if (!recovery.complete) write_trailer();
      return;
    }
    if (is_keyframe_due() && keyframes_.places.back().tick != tick_) write_keyframe(state, sim::hash(state));
    if (recovery.revision != sim::revision) write_upgrade(*recovery.battle);
  }

  void record(const sim::Battle& battle, std::span<const sim::Command> commands,
              const sim::TickReport& report, TickExtras extras) {
    if (!status_) return;
    sim::ensure(battle.tick() == tick_ + 1, "every tick is recorded, in order");
    const sim::State& state = shown_state(battle);
    if (!extras.hash) extras.hash = older_tables_ ? sim::hash(state) : battle.hash();
    if (extras.delta) encoder_.reset();
    if (encoder_) extras.delta = older_tables_ ? encoder_->advance(state) : encoder_->advance(battle);
    record(state, commands, report, extras);
    if (older_tables_ && is_keyframe_due()) write_upgrade(battle);
  }

  void record(const sim::State& state, std::span<const sim::Command> commands, const sim::TickReport& report,
              const TickExtras& extras) {
    // Enough for zstd to find what ticks have in common, and little to read past on a seek.
    constexpr std::size_t full_chunk_bytes = std::size_t{256} * 1024;

    if (!status_) return;
    sim::ensure(stage_ == Stage::begun, "ticks lie between the header and the ending");
    sim::ensure(extras.delta || !options_.deltas, "who passes one delta passes all that follow");
    tick_ = tick_ + 1;
    count_cells(state);
    const std::uint64_t hash = extras.hash ? *extras.hash : sim::hash(state);

    FieldWriter out(waiting_);
    out.message(v1::TicksChunk::kTicksFieldNumber, [&] {
      add_commands(commands, report.verdicts, extras.origins, waiting_);
      out.fixed64(v1::RecordedTick::kHashFieldNumber, hash);
      if (options_.deltas) out.bytes(v1::RecordedTick::kDeltaFieldNumber, extras.delta.value_or(""));
      if (options_.events) write_events(out, v1::RecordedTick::kEventsFieldNumber, report.events);
    });

    if (is_keyframe_due() || waiting_.size() >= full_chunk_bytes) flush();
    if (is_keyframe_due()) write_keyframe(state, hash);
  }

  void promise(sim::Tick runs_on, const sim::Command& command, CommandOrigin origin) {
    if (!status_) return;
    sim::ensure(stage_ == Stage::begun && runs_on > tick_, "a promise is for a tick to come");
    // A restart must get as far as the promise, and can work out the ticks within the horizon.
    if (horizon_ < tick_) flush();
    v1::PromiseChunk promised;
    promised.set_tick(runs_on.count);
    *promised.mutable_command() = to_proto(command);
    promised.set_seat(origin.seat);
    promised.set_sequence(origin.sequence);
    write_chunk({ChunkKind::promise, written_tick_, written_tick_, true}, promised.SerializeAsString());
  }

  void note(std::string_view bytes) {
    if (!status_) return;
    sim::ensure(stage_ != Stage::finished, "no note follows the ending");
    flush();
    write_chunk({ChunkKind::note, tick_, tick_, true}, bytes);
  }

  void horizon(sim::Tick tick) {
    if (!status_) return;
    sim::ensure(stage_ == Stage::begun, "a horizon lies between the header and the ending");
    horizon_ = tick;
    v1::HorizonChunk message;
    message.set_tick(tick.count);
    write_chunk({ChunkKind::horizon, written_tick_, written_tick_, true}, message.SerializeAsString());
  }

  void flush() {
    if (written_tick_ == tick_) return;
    write_chunk({ChunkKind::ticks, written_tick_ + 1, tick_}, waiting_);
    // One busy stretch must not cost a buffer for the rest of the match.
    constexpr std::size_t kept_bytes = 16'384;
    waiting_.clear();
    if (waiting_.capacity() > kept_bytes) waiting_.shrink_to_fit();
    written_tick_ = tick_;
  }

  void finish(sim::Outcome outcome, std::string_view reason) {
    if (!status_) return;
    sim::ensure(std::exchange(stage_, Stage::finished) == Stage::begun, "what has begun is finished once");
    flush();
    v1::EndingChunk ending;
    *ending.mutable_outcome() = to_proto(outcome);
    ending.set_reason(valid_utf8(reason));
    write_chunk({ChunkKind::ending, tick_, tick_}, ending.SerializeAsString());
    write_trailer();
  }

 private:
  enum class Stage : std::uint8_t { opened, begun, finished };

  void follow(const sim::State& state, sim::Tick tick) {
    stage_ = Stage::begun;
    tick_ = written_tick_ = tick;
    count_cells(state);
    if (options_.deltas) encoder_.emplace(state);
  }

  const sim::State& shown_state(const sim::Battle& battle) {
    if (!older_tables_) return battle.state();
    older_tables_->copy_by_name(battle.state());
    return *older_tables_;
  }

  void write_upgrade(const sim::Battle& battle) {
    if (!status_) return;
    count_cells(battle.state());
    v1::UpgradeChunk upgrade;
    upgrade.set_revision(sim::revision);
    *upgrade.mutable_snapshot() = make_snapshot(battle.state());
    write_chunk({ChunkKind::upgrade, tick_, tick_, true}, upgrade.SerializeAsString());
  }

  void count_cells(const sim::State& state) {
    std::size_t cells = 0;
    for (const sim::Table& table : state.tables) cells += table.rows() * table.columns();
    most_cells_ = std::max(most_cells_, cells);
  }

  [[nodiscard]] bool is_keyframe_due() const { return tick_.count % options_.keyframe_every_ticks == 0; }

  void write_trailer() {
    write_chunk({ChunkKind::trailer, tick_, tick_},
                little_endian(keyframes_.places.back().offset, trailer_body_bytes));
  }

  static void add_commands(std::span<const sim::Command> commands, std::span<const sim::Verdict> verdicts,
                           std::span<const CommandOrigin> origins, std::string& out) {
    sim::ensure(verdicts.size() == commands.size(), "each command has a verdict");
    sim::ensure(origins.empty() || origins.size() == commands.size(), "each command has an origin");
    if (commands.empty()) return;
    v1::RecordedTick tick;
    for (std::size_t i = 0; i < commands.size(); ++i) {
      v1::RecordedCommand& recorded = *tick.add_commands();
      *recorded.mutable_command() = to_proto(commands[i]);
      recorded.set_verdict(to_proto(verdicts[i]));
      if (origins.empty()) continue;
      recorded.set_seat(origins[i].seat);
      recorded.set_sequence(origins[i].sequence);
    }
    sim::ensure(tick.AppendToString(&out), "a message is small enough to write");
  }

  void write_keyframe(const sim::State& state, std::uint64_t hash) {
    const KeyframePlace place{tick_, offset_};
    write_chunk({ChunkKind::index, tick_, tick_}, encode_index(keyframes_));
    keyframes_.add(place);
    v1::KeyframeChunk keyframe;
    keyframe.set_hash(hash);
    *keyframe.mutable_snapshot() = make_snapshot(state);
    if (fits_a_chunk(keyframe.ByteSizeLong()))
      write_chunk({ChunkKind::keyframe, tick_, tick_}, keyframe.SerializeAsString());
  }

  bool fits_a_chunk(std::size_t body_bytes) {
    if (status_ && body_bytes > max_chunk_body_bytes)
      status_ = sim::Error{"the battle is too large to record: a chunk holds at most 1 GiB"};
    return static_cast<bool>(status_);
  }

  void write_chunk(ChunkLabel label, std::string_view body) {
    label.unsynced_bytes = sink_->unsynced_bytes();
    const bool holds_states = label.kind == ChunkKind::keyframe || label.kind == ChunkKind::ticks ||
                              label.kind == ChunkKind::upgrade;
    if (fits_a_chunk(body.size())) append(encode_chunk(label, body, offset_, holds_states ? most_cells_ : 0));
  }

  void append(std::string_view bytes) {
    status_ = sink_->append(bytes);
    offset_ += bytes.size();
  }

  Sink* sink_;
  RecorderOptions options_;
  sim::Result<> status_;
  std::uint64_t offset_;
  sim::Tick tick_;
  sim::Tick written_tick_;
  sim::Tick horizon_;
  Stage stage_ = Stage::opened;
  std::size_t most_cells_ = 0;
  std::optional<DeltaEncoder> encoder_;
  /// An upgraded match is recorded in the tables that it began with.
  std::optional<sim::State> older_tables_;
  std::string waiting_;
  KeyframeTrail keyframes_;
};

sim::Result<Recorder> Recorder::open(Sink& sink, RecorderOptions options) {
  return resume(sink, {}, options);
}

sim::Result<Recorder> Recorder::start(Sink& sink, RecordingHeader header, const sim::Battle& battle,
                                      RecorderOptions options) {
  auto recorder = open(sink, options);
  if (!recorder) return recorder;
  if (const auto begun = recorder->begin(std::move(header), battle); !begun) return begun.error();
  return recorder;
}

sim::Result<Recorder> Recorder::resume(Sink& sink, const Recovery& recovery, RecorderOptions options) {
  if (recovery.fault) return sim::Error{recovery.fault->message};
  auto writer = std::make_unique<Writer>(sink, options, recovery.sound_bytes);
  writer->go_on(recovery);
  if (!writer->status()) return writer->status().error();
  return Recorder(std::move(writer));
}

Recorder::Recorder(std::unique_ptr<Writer> writer) : writer_(std::move(writer)) {}
Recorder::Recorder(Recorder&& other) noexcept = default;
Recorder& Recorder::operator=(Recorder&& other) noexcept = default;
Recorder::~Recorder() = default;

sim::Result<> Recorder::note(std::string_view bytes) {
  writer_->note(bytes);
  return writer_->status();
}

sim::Result<> Recorder::begin(RecordingHeader header, const sim::Battle& battle) {
  writer_->begin(std::move(header), battle);
  return writer_->status();
}

sim::Result<> Recorder::begin(RecordingHeader header, const sim::State& state, std::uint64_t hash) {
  writer_->begin(std::move(header), state, hash);
  return writer_->status();
}

sim::Result<> Recorder::record(const sim::State& state, std::span<const sim::Command> commands,
                               const sim::TickReport& report, const TickExtras& extras) {
  writer_->record(state, commands, report, extras);
  return writer_->status();
}

sim::Result<> Recorder::horizon(sim::Tick tick) {
  writer_->horizon(tick);
  return writer_->status();
}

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

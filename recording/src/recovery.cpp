#include "phalanx/proto/recovery.hpp"

#include <algorithm>
#include <utility>

#include "chunk.hpp"
#include "fault_exception.hpp"
#include "phalanx/proto/convert.hpp"
#include "phalanx/sim/limits.hpp"
#include "phalanx/sim/upgrade.hpp"
#include "playback_steps.hpp"

namespace phalanx::proto {
namespace {

/// A file without its torn tail.
class IntactPrefix final : public Source {
 public:
  IntactPrefix(Source& whole, std::uint64_t size) : whole_(&whole), size_(size) {}

  [[nodiscard]] std::uint64_t size() const override { return size_; }
  sim::Result<std::string> read(std::uint64_t offset, std::size_t bytes) override {
    return whole_->read(offset, bytes);
  }

 private:
  Source* whole_;
  std::uint64_t size_;
};

class Recoverer {
 public:
  Recoverer(Source& source, std::size_t recent_commands, Recovery& result)
      : source_(&source), recent_commands_(recent_commands), result_(&result) {}

  void run(const sim::Registry& registry) {
    if (!has_preamble(*source_) || !read_log()) return;
    IntactPrefix sound(*source_, result_->sound_bytes);
    RecordingReader reader(sound);
    result_->header = reader.header();
    read_ticks(reader);
    result_->keyframes = reader.trail();
    result_->ending = reader.ending();
    result_->horizon = std::max(result_->horizon, reader.tick());
    v1::UpgradeChunk upgrade;
    if (last_upgrade_) parse_body(sound, *last_upgrade_, upgrade);
    result_->revision = last_upgrade_ ? upgrade.revision() : reader.header().revision;
    if (result_->revision != sim::revision) {
      result_->battle = upgrade_last_tick(reader, registry);
    } else {
      result_->battle = last_upgrade_ ? run_from_upgrade(reader, last_upgrade_->last_tick, upgrade, registry)
                                      : run_from_keyframe(reader, registry);
    }
  }

 private:
  /// Finds the sound part, and takes what players skip. True if it holds a battle.
  bool read_log() {
    bool has_battle = false;
    result_->sound_bytes = preamble_bytes;
    for (auto chunk = sound_chunk_at(*source_, preamble_bytes); chunk;
         chunk = sound_chunk_at(*source_, chunk->end())) {
      // These are of no use without the keyframe that follows them, and are written again with it.
      if (chunk->kind == ChunkKind::header || chunk->kind == ChunkKind::index) continue;
      has_battle = has_battle || chunk->kind != ChunkKind::note || chunk->offset != result_->sound_bytes;
      result_->sound_bytes = chunk->end();
      take(*chunk);
    }
    return has_battle;
  }

  void take(const Chunk& chunk) {
    if (chunk.kind == ChunkKind::note) {
      result_->notes.push_back({chunk.first_tick, read_body(*source_, chunk)});
    } else if (chunk.kind == ChunkKind::promise) {
      take_promise(chunk);
    } else if (chunk.kind == ChunkKind::horizon) {
      v1::HorizonChunk horizon;
      parse_body(*source_, chunk, horizon);
      result_->horizon = {horizon.tick()};
    } else if (chunk.kind == ChunkKind::upgrade) {
      last_upgrade_ = chunk;
    } else if (chunk.kind == ChunkKind::ticks) {
      last_tick_ = chunk.last_tick;
      while (!waiting_.empty() && waiting_.begin()->first <= last_tick_) waiting_.erase(waiting_.begin());
    }
  }

  void take_promise(const Chunk& chunk) {
    v1::PromiseChunk promise;
    parse_body(*source_, chunk, promise);
    require(promise.tick() > last_tick_.count, chunk, "it promises a tick that has run");
    const CommandOrigin origin{promise.seat(), promise.sequence()};
    if (origin.seat != 0) count_in(origin);
    waiting_.emplace(
        sim::Tick{promise.tick()},
        std::pair{chunk.offset, Promise{{promise.tick()}, from_proto(promise.command()), origin}});
  }

  SeatHistory& count_in(CommandOrigin origin) {
    SeatHistory& seat = result_->seats[origin.seat];
    if (std::cmp_greater(result_->seats.size(), sim::limits::max_seats))
      throw FaultException(FaultKind::damaged,
                           "the recording is damaged: it has more seats than a battle can have");
    seat.last_sequence = std::max(seat.last_sequence, origin.sequence);
    return seat;
  }

  void read_ticks(RecordingReader& reader) {
    using Found = RecordingReader::Found;
    try {
      for (Found found = reader.next(); found != Found::end; found = reader.next()) {
        if (found == Found::tick) take_commands(reader);
      }
      result_->complete = true;
    } catch (const FaultException& stop) {
      if (stop.kind() != FaultKind::cut || reader.trail().count == 0) throw;
    }
    std::map<std::uint64_t, Promise> by_offset;
    for (auto& [tick, written] : waiting_) by_offset.insert(std::move(written));
    for (auto& [offset, promise] : by_offset) result_->promises.push_back(std::move(promise));
  }

  void take_commands(const RecordingReader& reader) {
    for (const v1::RecordedCommand& command : reader.recorded_tick().commands()) {
      if (command.seat() == 0) continue;
      std::deque<CommandFate>& recent = count_in({command.seat(), command.sequence()}).recent;
      recent.push_back({command.sequence(), reader.tick(), from_proto(command.verdict())});
      if (recent.size() > recent_commands_) recent.pop_front();
    }
  }

  static void next_tick(RecordingReader& reader) {
    while (reader.next() != RecordingReader::Found::tick) continue;
  }

  sim::Battle run_from_keyframe(RecordingReader& reader, const sim::Registry& registry) const {
    auto rules = rules_to_run(reader.header(), registry);
    reader.jump(result_->keyframes.places.back());
    reader.next();
    sim::Battle battle = keyframe_battle(reader, std::move(rules));
    while (reader.tick() < last_tick_) {
      next_tick(reader);
      run_again(reader, recorded_commands(reader), battle);
      check_hash(reader, battle.state(), reader.recorded_tick().hash(), "running it again");
    }
    return battle;
  }

  sim::Battle run_from_upgrade(RecordingReader& reader, sim::Tick upgraded_on,
                               const v1::UpgradeChunk& upgrade, const sim::Registry& registry) const {
    auto rules = recorded_rules(reader.header(), registry);
    reader.jump(reader.find_keyframe(std::min(upgraded_on, last_tick_)));
    reader.next();
    while (reader.tick() < std::min(upgraded_on, last_tick_)) next_tick(reader);
    sim::Battle battle = upgraded_battle(reader, upgrade, std::move(rules));
    while (reader.tick() < last_tick_) {
      next_tick(reader);
      run_again(reader, recorded_commands(reader), battle);
      check_hash(reader, as_recorded(reader.header(), battle), reader.recorded_tick().hash(),
                 "running it again");
    }
    return battle;
  }

  sim::Battle upgrade_last_tick(RecordingReader& reader, const sim::Registry& registry) const {
    const RecordingHeader& header = reader.header();
    const std::string whose = revisions_text(result_->revision);
    if (!sim::can_go_on_from(result_->revision) || !header.has_deltas)
      throw FaultException(FaultKind::other_revision, whose);
    auto rules = recorded_rules(header, registry);
    reader.jump(result_->keyframes.places.back());
    reader.next();
    sim::State state = keyframe_state(reader);
    while (reader.tick() < last_tick_) {
      next_tick(reader);
      apply_recorded_delta(reader, state);
      check_hash(reader, state, reader.recorded_tick().hash(), "playing its deltas");
    }
    auto battle = sim::upgrade(std::move(rules), state, header.revision);
    if (!battle) throw FaultException(FaultKind::other_revision, whose + ": " + battle.error().message);
    if (result_->horizon > last_tick_ && !result_->ending && !battle->is_over()) {
      throw FaultException(
          FaultKind::other_revision,
          whose +
              ". It was not suspended, so only that revision can work out the last ticks that clients saw");
    }
    return *std::move(battle);
  }

  Source* source_;
  std::size_t recent_commands_;
  Recovery* result_;
  sim::Tick last_tick_;
  std::optional<Chunk> last_upgrade_;
  /// The promises that have not run, by their tick, each with where it was written.
  std::multimap<sim::Tick, std::pair<std::uint64_t, Promise>> waiting_;
};

}  // namespace

Recovery recover(Source& source, const sim::Registry& registry, std::size_t recent_commands_per_seat) {
  Recovery result;
  try {
    Recoverer(source, recent_commands_per_seat, result).run(registry);
  } catch (const FaultException& stop) {
    result.fault = stop.fault();
    // The sound part is whole chunks, so what is missing from it was never in the right place.
    if (stop.kind() == FaultKind::cut)
      result.fault = Fault{FaultKind::damaged, "the recording is damaged: it goes on without a tick 0"};
  }
  return result;
}

}  // namespace phalanx::proto

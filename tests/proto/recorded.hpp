#pragma once

#include <functional>
#include <string>
#include <vector>

#include "chunk.hpp"
#include "index.hpp"
#include "phalanx/content/scenario.hpp"
#include "phalanx/proto/playback.hpp"
#include "phalanx/proto/recorder.hpp"
#include "phalanx/proto/recovery.hpp"
#include "phalanx/v1/recording.pb.h"

namespace phalanx::proto {

inline constexpr const char* brawl_file = PHALANX_SOURCE_DIR "/tests/proto/brawl.toml";
inline constexpr CommandOrigin brawl_player{.seat = 2, .sequence = 41};
/// On this tick the player orders a unit of the other team about.
inline constexpr int brawl_refusal_tick = 5;

inline const sim::Registry& built_ins() {
  static const sim::Registry registry;
  return registry;
}

inline content::Scenario load_brawl() {
  sim::Diagnostics diagnostics;
  auto scenario = content::load_scenario(brawl_file, built_ins(), diagnostics);
  if (!scenario) throw std::runtime_error(diagnostics.error_text());
  return *std::move(scenario);
}

inline void must(const sim::Result<>& result) {
  if (!result) throw std::runtime_error(result.error().message);
}

/// A recording, and what really happened on each tick from 0.
struct Recorded {
  std::string bytes;
  std::vector<sim::State> states;
  std::vector<std::vector<sim::Event>> events;

  [[nodiscard]] int last_tick() const { return static_cast<int>(states.size()) - 1; }
};

inline Recorded record_brawl(RecorderOptions options = {.keyframe_every_ticks = 10}) {
  const content::Scenario scenario = load_brawl();
  sim::Battle battle(scenario.rules, scenario.setup);
  MemorySink sink;
  Recorder recorder = *Recorder::start(
      sink, describe_battle("brawl", battle, scenario.setup_document, scenario.setup), battle, options);
  Recorded recorded{.states = {battle.state()}, .events = {{}}};
  while (!battle.is_over()) {
    const sim::Tick tick = battle.tick() + 1;
    std::vector<sim::Command> commands = scenario.commands_at(tick);
    std::vector<CommandOrigin> origins(commands.size());
    if (tick.count == brawl_refusal_tick) {
      commands.push_back({.kind = sim::CommandKind::stop, .sender = sim::Team{2}, .unit = sim::UnitId{1}});
      origins.push_back(brawl_player);
      must(recorder.promise(tick, commands.back(), brawl_player));
    }
    const sim::TickReport& report = battle.step(commands);
    must(recorder.record(battle, commands, report, {.origins = origins}));
    recorded.states.push_back(battle.state());
    recorded.events.push_back(report.events);
  }
  must(recorder.finish(battle.outcome()));
  recorded.bytes = sink.bytes();
  return recorded;
}

inline std::vector<Chunk> chunks_of(std::string_view bytes) {
  MemorySource source(bytes);
  std::vector<Chunk> chunks;
  for (std::uint64_t at = preamble_bytes; at < bytes.size(); at = chunks.back().end())
    chunks.push_back(read_chunk(source, at));
  return chunks;
}

/// The recording with its bodies edited, and its checksums and indexes made to fit.
inline std::string forged(std::string_view bytes,
                          const std::function<void(ChunkLabel&, std::string&)>& edit) {
  MemorySource source(bytes);
  std::string out = encode_preamble(recording_format);
  KeyframeTrail keyframes;
  for (Chunk chunk : chunks_of(bytes)) {
    std::string body = read_body(source, chunk);
    if (chunk.kind == ChunkKind::index) {
      body = encode_index(keyframes);
      keyframes.add({chunk.first_tick, out.size()});
    } else if (chunk.kind == ChunkKind::trailer) {
      body = little_endian(keyframes.places.back().offset, trailer_body_bytes);
    }
    edit(chunk, body);
    out += encode_chunk(chunk, body, out.size());
  }
  return out;
}

/// Edits the chunk of that kind that covers the tick.
template <class Message, class Edit>
std::string with_chunk(std::string_view bytes, ChunkKind kind, int tick, const Edit& edit) {
  return forged(bytes, [&](ChunkLabel& label, std::string& body) {
    if (label.kind != kind || tick < label.first_tick.count || tick > label.last_tick.count) return;
    Message message;
    message.ParseFromString(body);
    edit(message, tick - label.first_tick.count);
    body = message.SerializeAsString();
  });
}

inline std::string with_header(std::string_view bytes, const std::function<void(v1::HeaderChunk&)>& edit) {
  return with_chunk<v1::HeaderChunk>(bytes, ChunkKind::header, 0, [&](auto& header, int) { edit(header); });
}

inline std::string with_tick(std::string_view bytes, int tick,
                             const std::function<void(v1::RecordedTick&)>& edit) {
  return with_chunk<v1::TicksChunk>(bytes, ChunkKind::ticks, tick,
                                    [&](auto& chunk, int place) { edit(*chunk.mutable_ticks(place)); });
}

inline Verification verified(std::string_view bytes) {
  MemorySource source(bytes);
  return verify(source, built_ins());
}

inline Recovery recovered(std::string_view bytes) {
  MemorySource source(bytes);
  return recover(source, built_ins());
}

inline std::string_view name_of(const std::optional<Fault>& fault) {
  return fault ? fault_names[sim::index(fault->kind)] : "none";
}

/// -1 if no tick was verified.
inline int reached(const Verification& result) { return result.last_tick.value_or(sim::Tick{-1}).count; }

}  // namespace phalanx::proto

// Spoils a real recording, mends its checksums, and seeks in it, or verifies, recovers and resumes it.

#include <array>
#include <cstdint>

#include "mutate.hpp"
#include "phalanx/proto/delta.hpp"
#include "proto/recorded.hpp"

namespace {

using namespace phalanx;
using namespace phalanx::proto;

constexpr int last_tick = 7;

/// It has chunks of every kind.
std::string record_short_brawl(bool with_deltas) {
  const content::Scenario scenario = load_brawl();
  sim::Battle battle(scenario.rules, scenario.setup);
  MemorySink sink;
  Recorder recorder = *Recorder::open(sink, {with_deltas, with_deltas, 3});
  must(recorder.note("spec"));
  must(recorder.begin(describe_battle("brawl", battle, scenario.setup_document, scenario.setup), battle));
  must(recorder.promise({3}, scenario.commands_at({3}).front(), brawl_player));
  must(recorder.horizon({last_tick}));
  while (battle.tick().count < last_tick) {
    const std::vector<sim::Command> commands = scenario.commands_at(battle.tick() + 1);
    const std::vector<CommandOrigin> origins(commands.size(), brawl_player);
    must(recorder.record(battle, commands, battle.step(commands), {.origins = origins}));
  }
  must(recorder.note("surrender"));
  must(recorder.finish(battle.outcome()));
  return sink.bytes();
}

/// Rules and keyframes carry hashes of their own, which would turn every edit away.
void mend_inner_hash(ChunkKind kind, std::string& body) {
  static const content::Scenario scenario = load_brawl();
  static const sim::State schema = sim::Battle(scenario.rules, scenario.setup).release();
  if (v1::HeaderChunk header; kind == ChunkKind::header && header.ParseFromString(body)) {
    header.set_rules_hash(sim::hash_bytes(header.rules()));
    body = header.SerializeAsString();
  }
  if (v1::KeyframeChunk keyframe; kind == ChunkKind::keyframe && keyframe.ParseFromString(body)) {
    if (const auto state = read_snapshot(keyframe.snapshot(), schema)) keyframe.set_hash(sim::hash(*state));
    body = keyframe.SerializeAsString();
  }
}

void spoil_chunk(FuzzedDataProvider& input, ChunkLabel& label, std::string& body) {
  const auto tick = [&] { return sim::Tick{input.ConsumeIntegralInRange(-1, last_tick + 2)}; };
  switch (input.ConsumeIntegralInRange(0, 5)) {
    case 1: label.kind = ChunkKind{input.ConsumeIntegralInRange<std::uint32_t>(0, 10)}; break;
    case 2: label = {label.kind, tick(), tick(), input.ConsumeBool()}; break;
    // A field that is added at the end replaces or extends the one before.
    case 3: body += input.ConsumeRandomLengthString(); break;
    default: fuzz::mutate(input, body);
  }
  mend_inner_hash(label.kind, body);
}

std::string forge_recording(FuzzedDataProvider& input) {
  static const std::array<std::string, 2> originals{record_short_brawl(true), record_short_brawl(false)};
  const std::string& original = originals[input.ConsumeIntegralInRange(0, 1)];
  const std::size_t chunks = chunks_of(original).size();
  std::vector<int> edits(chunks);
  for (int left = input.ConsumeIntegralInRange(0, 7); left > 0; --left)
    ++edits[input.ConsumeIntegralInRange<std::size_t>(0, chunks - 1)];

  auto edits_due = edits.begin();
  std::string bytes = forged(original, [&](ChunkLabel& label, std::string& body) {
    for (int left = *edits_due++; left > 0; --left) spoil_chunk(input, label, body);
  });
  if (input.ConsumeBool()) bytes.resize(input.ConsumeIntegralInRange<std::size_t>(0, bytes.size() + 100));
  if (input.ConsumeBool()) fuzz::mutate(input, bytes);
  return bytes;
}

void seek_about(Playback playback) {
  for (const int tick : {last_tick, 1, 5, 0}) {
    if (!playback.seek({tick})) continue;
    sim::ensure(playback.tick().count == tick, "a seek lands on its tick");
    static_cast<void>(playback.step());
  }
}

void resume_and_finish(std::string_view bytes, const Verification& before) {
  const Recovery recovery = recovered(bytes);
  if (recovery.fault || !recovery.battle) return;
  MemorySink sink;
  must(sink.append(bytes.substr(0, recovery.sound_bytes)));
  Recorder recorder = *Recorder::resume(sink, recovery);
  if (!recovery.ending) must(recorder.finish(recovery.battle->outcome()));
  const Recovery again = recovered(sink.bytes());
  sim::ensure(!again.fault && again.complete, "what was recovered can be completed");
  if (!before.fault || before.fault->kind == FaultKind::cut) {
    const bool ending_was_checked = before.complete || !recovery.ending;
    sim::ensure(!ending_was_checked || !verified(sink.bytes()).fault,
                "what was sound verifies once completed");
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const google::protobuf::LogSilencer quiet;
  FuzzedDataProvider input(data, size);
  const auto use = input.ConsumeIntegralInRange(0, 2);
  const std::string bytes = forge_recording(input);
  MemorySource source(bytes);
  if (use == 0) {
    seek_about(Playback(source));
  } else if (use == 1) {
    seek_about(Playback(source, built_ins()));
  } else {
    resume_and_finish(bytes, verified(bytes));
  }
  return 0;
}

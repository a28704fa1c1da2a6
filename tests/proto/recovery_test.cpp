#include <gmock/gmock.h>

#include <random>

#include "recorded.hpp"

namespace phalanx::proto {
namespace {

constexpr RecorderOptions logged_options{.keyframe_every_ticks = 3};
constexpr int logged_ticks = 8;
constexpr std::uint32_t logged_seat = 2;

const content::Scenario& logged_scenario() {
  static const content::Scenario scenario = load_brawl();
  return scenario;
}

/// The player's command n is promised after tick n - 1 and runs on tick n + 1. Odd ones name an enemy's unit.
Promise promise_number(int number) {
  return {
      {number + 1},
      {.kind = sim::CommandKind::stop, .sender = sim::Team{2}, .unit = sim::UnitId{number % 2 == 0 ? 3 : 1}},
      {logged_seat, static_cast<std::uint64_t>(number)}};
}

void run_logged_tick(sim::Battle& battle, Recorder& recorder, std::span<const Promise> promises) {
  std::vector<sim::Command> commands = logged_scenario().commands_at(battle.tick() + 1);
  std::vector<CommandOrigin> origins(commands.size());
  for (const Promise& promise : promises) {
    if (promise.runs_on != battle.tick() + 1) continue;
    commands.push_back(promise.command);
    origins.push_back(promise.origin);
  }
  must(recorder.record(battle, commands, battle.step(commands), {.origins = origins}));
}

/// Plays a short match to its end from whatever a crash left, as a server would, knowing only the recovery.
std::string finish_logged_match(std::string_view left, Recovery recovery) {
  const content::Scenario& scenario = logged_scenario();
  MemorySink sink;
  must(sink.append(left.substr(0, recovery.sound_bytes)));
  Recorder recorder = *Recorder::resume(sink, recovery, logged_options);
  if (recovery.ending) return sink.bytes();
  if (recovery.notes.empty()) must(recorder.note("spec"));
  sim::Battle battle =
      recovery.battle ? *std::move(recovery.battle) : sim::Battle(scenario.rules, scenario.setup);
  if (!recovery.header)
    must(recorder.begin(describe_battle("logged", battle, scenario.setup_document, scenario.setup), battle));

  const std::uint64_t promised = recovery.seats[logged_seat].last_sequence;
  while (battle.tick().count < logged_ticks) {
    if (const Promise next = promise_number(battle.tick().count + 1); next.origin.sequence > promised) {
      must(recorder.flush());
      must(recorder.promise(next.runs_on, next.command, next.origin));
      must(recorder.horizon(next.runs_on));
      recovery.promises.push_back(next);
    }
    run_logged_tick(battle, recorder, recovery.promises);
  }
  if (recovery.notes.size() < 2) must(recorder.note("surrender"));
  must(recorder.finish(battle.outcome(), "surrender"));
  return sink.bytes();
}

const std::string& logged_match() {
  static const std::string bytes = finish_logged_match("", recovered(""));
  return bytes;
}

/// Up to the end of the first chunk of that kind and tick.
std::string logged_up_to(ChunkKind kind, int tick) {
  for (const Chunk& chunk : chunks_of(logged_match())) {
    if (chunk.kind == kind && chunk.last_tick.count == tick) return logged_match().substr(0, chunk.end());
  }
  throw std::runtime_error("there is no such chunk");
}

/// The end of the last whole chunk, but for a header or an index that lacks its keyframe.
std::uint64_t sound_bytes_of_cut(std::size_t size) {
  static const std::vector<Chunk> chunks = chunks_of(logged_match());
  std::uint64_t sound = size < preamble_bytes ? 0 : preamble_bytes;
  for (const Chunk& chunk : chunks) {
    if (chunk.end() <= size && chunk.kind != ChunkKind::header && chunk.kind != ChunkKind::index)
      sound = chunk.end();
  }
  return sound;
}

void expect_the_logged_match(const std::string& bytes) {
  static const std::uint64_t hash = verified(logged_match()).hash;
  const Verification result = verified(bytes);
  ASSERT_EQ(name_of(result.fault), "none") << result.fault.value_or(Fault{}).message;
  ASSERT_EQ(result.hash, hash);
  Recovery recovery = recovered(bytes);
  ASSERT_TRUE(recovery.complete);
  ASSERT_EQ(recovery.keyframes.count, logged_ticks / 3 + 1U);
  ASSERT_TRUE((recovery.notes == std::vector<RecordedNote>{{{0}, "spec"}, {{logged_ticks}, "surrender"}}));
  ASSERT_EQ(recovery.seats[logged_seat].recent.size(), logged_ticks - 1U);
}

TEST(Recovery, GivesTheBattleThePromisesStillDueAndEachSeatsHistory) {
  const std::string bytes = logged_up_to(ChunkKind::horizon, 4);
  MemorySource source(bytes);
  Recovery recovery = recover(source, built_ins(), 2);
  ASSERT_EQ(name_of(recovery.fault), "none");
  EXPECT_EQ(recovery.sound_bytes, bytes.size());
  EXPECT_EQ(recovery.header.value_or(RecordingHeader{}).name, "logged");
  Playback playback(source);
  ASSERT_TRUE(playback.seek({4}));
  EXPECT_TRUE(recovery.battle && recovery.battle->state() == playback.state());
  EXPECT_TRUE((recovery.promises == std::vector{promise_number(4), promise_number(5)}));
  EXPECT_EQ(recovery.horizon.count, 6);
  EXPECT_EQ(recovery.seats.size(), 1U);
  EXPECT_EQ(recovery.seats[logged_seat].last_sequence, 5U);
  EXPECT_TRUE((recovery.seats[logged_seat].recent ==
               std::deque<CommandFate>{{2, {3}, sim::Verdict::done}, {3, {4}, sim::Verdict::not_your_unit}}));
  EXPECT_FALSE(recovery.ending || recovery.complete);
}

TEST(Recovery, TheLastHorizonCountsAndWritesNoTick) {
  const std::string start = logged_up_to(ChunkKind::keyframe, 0);
  const Recovery recovery = recovered(start);
  MemorySink sink;
  Recorder recorder = *Recorder::resume(sink, recovery);
  sim::Battle battle(logged_scenario().rules, logged_scenario().setup);
  must(recorder.horizon({90}));
  run_logged_tick(battle, recorder, {});
  must(recorder.horizon({1}));
  EXPECT_EQ(recovered(start + sink.bytes()).horizon.count, 1);
  EXPECT_EQ(reached(verified(start + sink.bytes())), 0);
  run_logged_tick(battle, recorder, {});
  must(recorder.flush());
  EXPECT_EQ(recovered(start + sink.bytes()).horizon.count, 2);
}

TEST(Recovery, APromiseWritesTheTicksBeforeItOnlyIfNoHorizonCoversThem) {
  const std::string start = logged_up_to(ChunkKind::keyframe, 0);
  for (const auto& [horizon, recorded] : {std::pair(1, 2), std::pair(2, 0)}) {
    MemorySink sink;
    Recorder recorder = *Recorder::resume(sink, recovered(start));
    sim::Battle battle(logged_scenario().rules, logged_scenario().setup);
    must(recorder.horizon({horizon}));
    run_logged_tick(battle, recorder, {});
    run_logged_tick(battle, recorder, {});
    const Promise promise = promise_number(2);
    must(recorder.promise(promise.runs_on, promise.command, promise.origin));

    const Recovery recovery = recovered(start + sink.bytes());
    EXPECT_EQ(reached(verified(start + sink.bytes())), recorded);
    EXPECT_EQ(recovery.horizon.count, 2);
    EXPECT_TRUE(recovery.promises == std::vector{promise});
  }
}

TEST(Recovery, CutAtEveryByteTheMatchGoesOnAndTheWholeFileVerifies) {
  std::string last_finished;
  for (std::size_t size = 0; size <= logged_match().size(); ++size) {
    SCOPED_TRACE(size);
    const std::string_view left = std::string_view(logged_match()).substr(0, size);
    Recovery recovery = recovered(left);
    ASSERT_EQ(name_of(recovery.fault), "none");
    ASSERT_EQ(recovery.sound_bytes, sound_bytes_of_cut(size));
    const std::string finished = finish_logged_match(left, std::move(recovery));
    if (finished == last_finished) continue;
    ASSERT_NO_FATAL_FAILURE(expect_the_logged_match(finished));
    last_finished = finished;
  }
}

TEST(Recovery, AMatchThatCrashesAgainAndAgainStillVerifies) {
  for (unsigned seed = 0; seed < 5; ++seed) {
    std::mt19937 random(seed);
    std::string left;
    for (int crashes = 0;; ++crashes) {
      ASSERT_LT(crashes, 1000);
      Recovery recovery = recovered(left);
      ASSERT_EQ(name_of(recovery.fault), "none") << seed;
      if (recovery.complete) break;
      const std::size_t reached_bytes = left.size() + random() % 200;
      left = finish_logged_match(left, std::move(recovery)).substr(0, reached_bytes);
    }
    expect_the_logged_match(left);
  }
}

TEST(Recovery, ZerosOrGarbageAfterAPowerCutAreCutOff) {
  const std::string& bytes = logged_match();
  std::string garbage;
  for (std::uint64_t i = 0; i < 600; ++i) garbage += little_endian(sim::hash_bytes(std::to_string(i)), 8);
  // The last is a stale copy: its chunks are whole, but were not written here.
  for (const std::string& tail : {std::string(5000, '\0'), garbage, "?" + bytes}) {
    for (const Chunk& chunk : chunks_of(bytes)) {
      for (const std::size_t size : {chunk.offset + 20, chunk.offset + chunk_header_bytes - 4, chunk.end()}) {
        const Recovery recovery = recovered(bytes.substr(0, size) + tail);
        ASSERT_EQ(name_of(recovery.fault), "none") << size;
        ASSERT_EQ(recovery.sound_bytes, sound_bytes_of_cut(size));
      }
    }
  }
  const Recovery blank = recovered(std::string(4096, '\0'));
  EXPECT_EQ(name_of(blank.fault), "none");
  EXPECT_EQ(blank.sound_bytes, 0U);
}

TEST(Recovery, AFlippedByteIsDamageAnywhereButInTheLastChunk) {
  const std::vector<Chunk> chunks = chunks_of(logged_match());
  for (std::size_t at = 0; at < logged_match().size(); ++at) {
    std::string bytes = logged_match();
    bytes[at] = static_cast<char>(bytes[at] ^ (1 << (at % 8)));
    const Recovery recovery = recovered(bytes);
    ASSERT_EQ(name_of(recovery.fault), at < chunks.back().offset ? "damaged" : "none") << at;
    ASSERT_EQ(recovery.notes.empty(), at < chunks.front().end()) << at;
  }
}

TEST(Recovery, NeverGoesOnUnderOtherCodeOrFromAWrongState) {
  const std::string bytes = logged_up_to(ChunkKind::ticks, 5);
  const std::vector<std::pair<std::string, std::string>> cases{
      {with_header(bytes, [](auto& header) { header.set_revision(sim::revision + 1); }), "other_revision"},
      {with_header(bytes, [](auto& header) { header.add_needs("component leech"); }), "missing_components"},
      {with_tick(bytes, 4, [](auto& tick) { tick.set_hash(1); }), "wrong_hash"},
      {with_chunk<v1::KeyframeChunk>(bytes, ChunkKind::keyframe, 3,
                                     [](auto& frame, int) { frame.set_hash(1); }),
       "wrong_hash"},
      {with_chunk<v1::PromiseChunk>(bytes, ChunkKind::promise, 3,
                                    [](auto& promise, int) { promise.set_tick(3); }),
       "damaged"},
  };
  for (const auto& [content, fault] : cases) {
    const Recovery recovery = recovered(content);
    EXPECT_EQ(name_of(recovery.fault), fault);
    EXPECT_FALSE(recovery.battle);
    EXPECT_EQ(recovery.notes.size(), 1U);
    MemorySink sink;
    EXPECT_FALSE(Recorder::resume(sink, recovery));
    EXPECT_EQ(sink.bytes(), "");
  }
}

TEST(Recovery, SomebodyElsesFileIsNotATornTail) {
  EXPECT_EQ(name_of(recovered("seed = 1\nticks = 600\n").fault), "not_a_recording");
  EXPECT_EQ(name_of(recovered(encode_preamble(2)).fault), "other_format");
}

TEST(Recovery, ANoteThatCompressesToAlmostNothingComesBack) {
  const std::string note(1'000'000, 'x');
  MemorySink sink;
  must(Recorder::open(sink)->note(note));
  EXPECT_EQ(sink.bytes().size(), preamble_bytes + chunk_header_bytes + note.size() / 64 + 1);
  EXPECT_TRUE((recovered(sink.bytes()).notes == std::vector<RecordedNote>{{{0}, note}}));
}

}  // namespace
}  // namespace phalanx::proto

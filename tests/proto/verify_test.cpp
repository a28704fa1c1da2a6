#include <gmock/gmock.h>

#include <numeric>

#include "phalanx/proto/compression.hpp"
#include "phalanx/proto/delta.hpp"
#include "recorded.hpp"
#include "recording_header.hpp"

namespace phalanx::proto {
namespace {

void expect_fault(std::string_view bytes, std::string_view kind, const std::string& words,
                  int last_good_tick) {
  const Verification result = verified(bytes);
  EXPECT_EQ(name_of(result.fault), kind);
  EXPECT_THAT(result.fault.value_or(Fault{}).message, testing::HasSubstr(words));
  EXPECT_EQ(reached(result), last_good_tick);
}

TEST(Verify, AWholeRecordingIsProvedToItsEnding) {
  const Recorded recorded = record_brawl();
  const Verification result = verified(recorded.bytes);
  EXPECT_EQ(name_of(result.fault), "none");
  EXPECT_TRUE(result.complete);
  EXPECT_EQ(reached(result), recorded.last_tick());
  EXPECT_EQ(result.hash, sim::hash(recorded.states.back()));
  const RecordedEnding ending = result.ending.value_or(RecordedEnding{});
  EXPECT_EQ(ending.outcome.winner, sim::Team{1});
  EXPECT_EQ(ending.reason, "victory");
}

TEST(Verify, CutAtEveryByteItOpensUpToItsLastWholeChunk) {
  const Recorded recorded = record_brawl();
  const std::vector<Chunk> chunks = chunks_of(recorded.bytes);
  int last_whole_tick = -1;
  auto chunk = chunks.begin() + 2;
  for (std::size_t size = 0; size < recorded.bytes.size(); ++size) {
    if (size == chunk->end()) last_whole_tick = chunk++->last_tick.count;
    const std::string_view bytes = std::string_view(recorded.bytes).substr(0, size);
    const Verification result = verified(bytes);
    ASSERT_EQ(name_of(result.fault), "cut") << size;
    ASSERT_FALSE(result.complete);
    ASSERT_EQ(reached(result), last_whole_tick) << size;

    MemorySource source(bytes);
    Playback playback(source);
    ASSERT_TRUE(last_whole_tick < 0 || playback.seek({last_whole_tick})) << size;
    ASSERT_FALSE(playback.seek({last_whole_tick + 1}));
    ASSERT_EQ(name_of(playback.fault()), "cut") << size;
  }
}

TEST(Verify, EveryFlippedByteIsDamageAndIsNeverPlayedAsTrue) {
  const Recorded recorded = record_brawl();
  for (std::size_t at = 0; at < recorded.bytes.size(); ++at) {
    std::string bytes = recorded.bytes;
    bytes[at] = static_cast<char>(bytes[at] ^ (1 << (at % 8)));
    ASSERT_EQ(name_of(verified(bytes).fault), "damaged") << at;

    MemorySource source(bytes);
    Playback playback(source);
    while (playback.step()) ASSERT_TRUE(playback.state() == recorded.states[playback.tick().count]) << at;
    ASSERT_EQ(name_of(playback.fault()), "damaged") << at;
  }
}

TEST(Verify, AMissingChunkAndBytesAfterTheEndAreDamage) {
  const Recorded recorded = record_brawl();
  const Chunk first_ticks = chunks_of(recorded.bytes)[3];
  expect_fault(std::string(recorded.bytes).erase(first_ticks.offset, first_ticks.end() - first_ticks.offset),
               "damaged", "the chunk at byte " + std::to_string(first_ticks.offset), 0);
  expect_fault(recorded.bytes + "x", "damaged", "bytes follow the end", recorded.last_tick());
}

TEST(Verify, AWrongHashCommandDeltaOrKeyframeIsNamedWithItsTick) {
  const Recorded recorded = record_brawl();
  const std::string& bytes = recorded.bytes;
  expect_fault(with_tick(bytes, 12, [](auto& tick) { tick.set_hash(1); }), "wrong_hash",
               "tick 12: the recording says 0000000000000001", 11);
  expect_fault(with_tick(bytes, 3, [](auto& tick) { tick.clear_commands(); }), "wrong_hash",
               "running it again", 2);
  expect_fault(with_tick(bytes, 12, [](auto& tick) { tick.clear_delta(); }), "wrong_hash", "its deltas", 11);
  expect_fault(with_tick(bytes, 12, [](auto& tick) { tick.set_delta("\xff"); }), "damaged", "tick 12", 11);
  expect_fault(with_header(bytes, [](auto& header) { header.set_seed(6); }), "wrong_hash", "its set-up", -1);
  for (const int hash_tick : {9, 10}) {
    const auto swap_state = [&](v1::KeyframeChunk& keyframe, int) {
      *keyframe.mutable_snapshot() = make_snapshot(recorded.states[9]);
      keyframe.set_hash(sim::hash(recorded.states[hash_tick]));
    };
    expect_fault(with_chunk<v1::KeyframeChunk>(bytes, ChunkKind::keyframe, 10, swap_state), "wrong_hash",
                 "its keyframe", 10);
  }
}

TEST(Verify, WhatNoHashCoversIsHeldAgainstTheSimulation) {
  const Recorded recorded = record_brawl();
  const std::string& bytes = recorded.bytes;
  expect_fault(
      with_tick(bytes, 3, [](auto& tick) { tick.mutable_commands(0)->set_verdict(v1::VERDICT_BLOCKED); }),
      "wrong_report", "verdicts at tick 3", 2);
  expect_fault(with_tick(bytes, 3, [](auto& tick) { tick.clear_events(); }), "wrong_report",
               "events at tick 3", 2);
  expect_fault(with_header(bytes, [](auto& header) { header.mutable_catalog()->clear_effects(); }),
               "wrong_report", "catalog", -1);
  expect_fault(
      with_chunk<v1::EndingChunk>(bytes, ChunkKind::ending, recorded.last_tick(),
                                  [](auto& ending, int) { ending.mutable_outcome()->set_winner(2); }),
      "wrong_report", "outcome", recorded.last_tick());
}

TEST(Verify, AHeaderOrAnIndexThatMakesNoSenseIsDamage) {
  const Recorded recorded = record_brawl();
  const std::string& bytes = recorded.bytes;
  expect_fault(with_header(bytes, [](auto& header) { header.set_rules("x"); }), "damaged", "rules", -1);
  expect_fault(with_header(bytes, [](auto& header) { header.set_setup("x"); }), "damaged", "document", -1);
  expect_fault(with_chunk<v1::IndexChunk>(bytes, ChunkKind::index, 20,
                                          [](auto& index, int) { index.set_offsets(1, 0); }),
               "damaged", "index", 20);
}

TEST(Verify, WhatThisBuildCannotRunIsNamedAndStillCheckedForDamage) {
  const Recorded recorded = record_brawl();
  const std::string later = with_header(recorded.bytes, [](auto& header) { header.set_revision(9999); });
  expect_fault(later, "other_revision", "revision 9999", recorded.last_tick());
  expect_fault(later.substr(0, later.size() - 1), "other_revision", "revision 9999", recorded.last_tick());
  expect_fault(with_tick(later, 12, [](auto& tick) { tick.set_hash(1); }), "wrong_hash", "tick 12", 11);
  expect_fault(with_header(recorded.bytes, [](auto& header) { header.set_hash_scheme("paged"); }),
               "other_revision", "'paged'", recorded.last_tick());
  expect_fault(with_header(recorded.bytes, [](auto& header) { header.add_needs("component leech"); }),
               "missing_components", "component leech", recorded.last_tick());
}

TEST(Verify, AnUnknownChunkIsSkippedOnlyIfItIsOptional) {
  const Recorded recorded = record_brawl();
  const auto with_unknown_chunk = [&](bool optional) {
    return forged(recorded.bytes, [&](ChunkLabel& label, std::string&) {
      if (label.kind == ChunkKind::promise) label = {ChunkKind{1000}, {}, {}, optional};
    });
  };
  EXPECT_EQ(name_of(verified(with_unknown_chunk(true)).fault), "none");
  expect_fault(with_unknown_chunk(false), "other_format", "does not know", brawl_refusal_tick - 1);
}

TEST(Verify, NotesAreSkippedAndARecordingWithNoTickSaysSo) {
  const content::Scenario scenario = load_brawl();
  const sim::Battle battle(scenario.rules, scenario.setup);
  MemorySink sink;
  Recorder recorder = *Recorder::open(sink);
  must(recorder.note("before"));
  expect_fault(sink.bytes(), "cut", "no tick yet", -1);
  must(recorder.begin(describe_battle("noted", battle, scenario.setup_document, scenario.setup), battle));
  expect_fault(sink.bytes().substr(0, sink.bytes().size() - 1), "cut", "no tick yet", -1);
  must(recorder.note("after"));
  expect_fault(sink.bytes(), "cut", "cut off", 0);
  must(recorder.finish(battle.outcome()));
  EXPECT_EQ(name_of(verified(sink.bytes()).fault), "none");
}

TEST(Verify, ASmallChunkCannotClaimMuchMemory) {
  const std::string bytes = record_brawl().bytes;
  const std::string bomb = compress(std::string(1'000'000, '\0'));
  std::string fields = little_endian(static_cast<std::uint32_t>(ChunkKind::header), 4) + little_endian(1, 4) +
                       little_endian(0, 8) + little_endian(bomb.size(), 4) +
                       little_endian(sim::hash_bytes(bomb), 8);
  fields += little_endian(sim::hash_bytes(fields + little_endian(preamble_bytes, 8)), 4);
  expect_fault(encode_preamble(recording_format) + fields + bomb, "damaged",
               "1000000 bytes; the limit is " + std::to_string(64 * bomb.size()), -1);

  content::Scenario horde = load_brawl();
  sim::Node spawn = horde.setup_document.find("spawn")->children.front();
  spawn.set("count", sim::Node::make_integer(1'000'000));
  spawn.set("columns", sim::Node::make_integer(1000));
  sim::Node setup = sim::Node::make_table();
  setup.set("spawn", sim::Node::make_list()).children.push_back(spawn);
  expect_fault(with_header(bytes, [&](auto& header) { header.set_setup(sim::encode(setup)); }), "damaged",
               "more units than the file could hold", -1);
}

TEST(Verify, AStateOutOfProportionToItsFileIsDamageUnlessTheWriterPaidForIt) {
  constexpr int rows = 4000;
  constexpr int columns = 1000;
  sim::State wide;
  wide.tables.emplace_back(sim::TableSchema{"wide", 1, std::vector<sim::ColumnSchema>(columns, {"cell"})});
  RecordingHeader header{.revision = 0, .rules_hash = sim::hash_bytes(""), .schema = wide};
  header.catalog = load_brawl().rules->catalog;
  std::vector<sim::Row> places(rows);
  std::iota(places.begin(), places.end(), 0);
  wide.tables[0].insert(places);
  std::iota(wide.tables[0].edit(0).begin(), wide.tables[0].edit(0).end(), 1);
  v1::KeyframeChunk keyframe;
  keyframe.set_hash(sim::hash(wide));
  *keyframe.mutable_snapshot() = make_snapshot(wide);

  std::string start = encode_preamble(recording_format);
  start += encode_chunk({ChunkKind::header}, to_proto(header).SerializeAsString(), start.size());
  start += encode_chunk({ChunkKind::index}, "", start.size());
  const auto paying_for = [&](std::size_t cells) {
    return start + encode_chunk({ChunkKind::keyframe}, keyframe.SerializeAsString(), start.size(), cells);
  };
  expect_fault(paying_for(0), "damaged", "a state of 4000000 cells", -1);
  expect_fault(paying_for(std::size_t{rows} * columns), "other_revision", "revision 0", 0);
}

TEST(Verify, OtherFilesAndOtherFormatsAreToldApart) {
  expect_fault("seed = 1\nticks = 600\n", "not_a_recording", "not a Phalanx recording", -1);
  expect_fault("x", "not_a_recording", "not a Phalanx recording", -1);
  expect_fault(encode_preamble(2), "other_format", "format 2", -1);
}

}  // namespace
}  // namespace phalanx::proto

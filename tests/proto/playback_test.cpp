#include <gmock/gmock.h>

#include "phalanx/proto/delta.hpp"
#include "recorded.hpp"

namespace phalanx::proto {
namespace {

void expect_at_tick(const Playback& playback, const Recorded& recorded, int tick) {
  EXPECT_EQ(playback.tick().count, tick);
  EXPECT_TRUE(playback.state() == recorded.states[tick]) << tick;
  EXPECT_EQ(playback.hash(), sim::hash(recorded.states[tick])) << tick;
  EXPECT_TRUE(std::ranges::equal(playback.events(), recorded.events[tick])) << tick;
}

class CountingSource final : public Source {
 public:
  explicit CountingSource(std::string_view bytes) : inner_(bytes) {}

  [[nodiscard]] std::uint64_t size() const override { return inner_.size(); }
  sim::Result<std::string> read(std::uint64_t offset, std::size_t bytes) override {
    ++reads;
    bytes_read += bytes;
    return inner_.read(offset, bytes);
  }

  int reads = 0;
  std::size_t bytes_read = 0;

 private:
  MemorySource inner_;
};

class SmallDisk final : public Sink {
 public:
  sim::Result<> append(std::string_view bytes) override {
    held += bytes.substr(0, room_bytes);
    if (bytes.size() > room_bytes) return sim::Error{"the disk is full"};
    return {};
  }

  std::string held;
  std::size_t room_bytes = SIZE_MAX;
};

/// A battle that is being recorded.
struct LiveBrawl {
  explicit LiveBrawl(Sink& sink)
      : recorder(*Recorder::start(sink,
                                  describe_battle("live", battle, scenario.setup_document, scenario.setup),
                                  battle, {.keyframe_every_ticks = 10})) {}

  sim::Result<> step() { return recorder.record(battle, {}, battle.step()); }

  content::Scenario scenario = load_brawl();
  sim::Battle battle{scenario.rules, scenario.setup};
  Recorder recorder;
};

TEST(Playback, SeekingEqualsPlayingByDeltasAndBySimulating) {
  for (const auto& [deltas, events] : {std::pair{true, true}, {false, true}, {true, false}, {false, false}}) {
    const Recorded recorded = record_brawl({deltas, events, 10});
    ASSERT_GT(recorded.last_tick(), 20);
    EXPECT_EQ(name_of(verified(recorded.bytes).fault), "none");
    MemorySource source(recorded.bytes);
    Playback playing(source, built_ins());
    Playback jumping(source, built_ins());
    for (int tick = 0; tick <= recorded.last_tick(); ++tick) {
      Playback fresh(source, built_ins());
      const int elsewhere = tick * 17 % (recorded.last_tick() + 1);
      ASSERT_TRUE(playing.step() && fresh.seek({tick}) && jumping.seek({elsewhere})) << tick;
      expect_at_tick(playing, recorded, tick);
      expect_at_tick(fresh, recorded, tick);
      expect_at_tick(jumping, recorded, elsewhere);
    }
    EXPECT_FALSE(playing.step());
    EXPECT_EQ(name_of(playing.fault()), "none");
  }
}

TEST(Playback, ACommandKeepsItsSeatSequenceAndVerdict) {
  const Recorded recorded = record_brawl();
  MemorySource source(recorded.bytes);
  Playback playback(source);
  ASSERT_TRUE(playback.seek({brawl_refusal_tick}));
  ASSERT_EQ(playback.commands().size(), 1U);
  EXPECT_TRUE(playback.commands()[0].origin == brawl_player);
  EXPECT_EQ(playback.commands()[0].verdict, sim::Verdict::not_your_unit);
  EXPECT_EQ(playback.header()->name, "brawl");
  EXPECT_EQ(playback.header()->seed, 5U);
}

TEST(Playback, ATickThatIsNotThereIsNamedAndAnotherCanStillBeSought) {
  const Recorded recorded = record_brawl();
  MemorySource source(recorded.bytes);
  Playback playback(source);
  for (const int tick : {INT32_MIN, -1, recorded.last_tick() + 1, INT32_MAX}) {
    EXPECT_FALSE(playback.seek({tick}));
    EXPECT_EQ(name_of(playback.fault()), "no_such_tick");
    ASSERT_TRUE(playback.seek({7}));
    expect_at_tick(playback, recorded, 7);
  }
}

TEST(Playback, ALateTickTakesNoMoreReadsThanAnEarlyOne) {
  const Recorded recorded = record_brawl({.keyframe_every_ticks = 1});
  const auto reads_to = [&](int tick) {
    CountingSource source(recorded.bytes);
    EXPECT_TRUE(Playback(source).seek({tick}));
    return source.reads;
  };
  // Only from the first keyframe is an index's body checked on the way in.
  EXPECT_EQ(reads_to(recorded.last_tick()), reads_to(1) - 1);
}

/// A battle in which nothing happens, cut off after its last tick, with a keyframe after every second one.
std::string record_standoff(int ticks) {
  content::Scenario scenario = load_brawl();
  scenario.setup.last_tick = {ticks + 1};
  scenario.setup.spawns.resize(1);
  sim::Battle battle(scenario.rules, scenario.setup);
  MemorySink sink;
  Recorder recorder =
      *Recorder::start(sink, describe_battle("standoff", battle, scenario.setup_document, scenario.setup),
                       battle, {.keyframe_every_ticks = 2});
  while (battle.tick().count < ticks) must(recorder.record(battle, {}, battle.step()));
  must(recorder.flush());
  return sink.bytes();
}

TEST(Playback, ARecentTickOfALiveRecordingCostsTheSameAtAnyAge) {
  const auto cost_at_age = [](int ticks) {
    const std::string bytes = record_standoff(ticks);
    CountingSource source(bytes);
    EXPECT_TRUE(Playback(source).seek({ticks - 1}));
    return std::pair{source.reads, source.bytes_read};
  };
  const auto [young_reads, young_bytes] = cost_at_age(66);
  const auto [old_reads, old_bytes] = cost_at_age(2050);
  EXPECT_EQ(old_reads, young_reads);
  // Only the varints of ticks and offsets grow.
  EXPECT_LT(old_bytes, young_bytes + 64);
}

TEST(Playback, AnyTickOfALiveRecordingIsALogarithmicNumberOfReadsAway) {
  constexpr int ticks = 512;
  const std::string bytes = record_standoff(ticks);
  const auto reads_to = [&](int tick) {
    CountingSource source(bytes);
    Playback playback(source);
    EXPECT_TRUE(playback.seek({tick}) && playback.tick().count == tick) << tick;
    return source.reads;
  };
  // Among 256 keyframes that is at most 8 hops, each to an index's header and body. The first is checked too.
  const int most_reads = reads_to(ticks) + 8 * 2 + 1;
  for (int tick = 0; tick < ticks; ++tick) EXPECT_LE(reads_to(tick), most_reads) << tick;
}

TEST(Playback, DamageElsewhereDoesNotHideASoundTick) {
  Recorded recorded = record_brawl();
  for (const Chunk& chunk : chunks_of(recorded.bytes)) {
    if (chunk.kind == ChunkKind::index || chunk.first_tick.count == 1) recorded.bytes[chunk.end() - 1] ^= 1;
  }
  MemorySource source(recorded.bytes);
  Playback playback(source);
  EXPECT_FALSE(playback.seek({2}));
  EXPECT_EQ(name_of(playback.fault()), "damaged");
  ASSERT_TRUE(playback.seek({15}));
  expect_at_tick(playback, recorded, 15);
}

TEST(Playback, AnotherRevisionStillPlaysByItsDeltas) {
  const Recorded recorded = record_brawl();
  const std::string bytes =
      with_header(recorded.bytes, [](auto& header) { header.set_revision(sim::revision + 1); });
  MemorySource source(bytes);
  Playback playback(source, built_ins());
  ASSERT_TRUE(playback.seek({15}));
  expect_at_tick(playback, recorded, 15);
}

TEST(Playback, AStateWithoutItsHashIsNeverShown) {
  const std::string bytes = with_tick(record_brawl().bytes, 12, [](auto& tick) { tick.clear_delta(); });
  MemorySource source(bytes);
  Playback playback(source);
  EXPECT_FALSE(playback.seek({13}));
  EXPECT_EQ(name_of(playback.fault()), "wrong_hash");
}

TEST(Recorder, AfterAFlushTheLatestTickCanBeSought) {
  MemorySink sink;
  LiveBrawl live(sink);
  while (!live.battle.is_over()) {
    must(live.step());
    must(live.recorder.flush());
    MemorySource source(sink.bytes());
    Playback playback(source);
    ASSERT_TRUE(playback.seek(live.battle.tick()));
    EXPECT_TRUE(playback.state() == live.battle.state());
  }
}

TEST(Recorder, APromiseIsWrittenAtOnceAndNeedNotBeKept) {
  MemorySink sink;
  LiveBrawl live(sink);
  must(live.step());
  must(live.recorder.promise({3}, {.unit = sim::UnitId{2}}, brawl_player));
  MemorySource source(sink.bytes());
  v1::PromiseChunk promise;
  ASSERT_TRUE(promise.ParseFromString(read_body(source, chunks_of(sink.bytes()).back())));
  EXPECT_EQ(promise.tick(), 3);
  EXPECT_EQ(promise.command().unit(), 2);
  EXPECT_EQ(promise.sequence(), brawl_player.sequence);

  must(live.recorder.finish(live.battle.outcome()));
  const Verification result = verified(sink.bytes());
  EXPECT_EQ(name_of(result.fault), "none");
  EXPECT_EQ(result.ending.value_or(RecordedEnding{}).reason, "stopped");
}

TEST(Recorder, DeltasAndHashesFromTheCallerGiveTheSameBytes) {
  MemorySink own_sink;
  MemorySink given_sink;
  LiveBrawl own(own_sink);
  LiveBrawl given(given_sink);
  DeltaEncoder encoder(given.battle.state());
  for (int tick = 1; tick <= 20; ++tick) {
    must(own.step());
    const sim::TickReport& report = given.battle.step();
    must(
        given.recorder.record(given.battle, {}, report,
                              {.delta = encoder.advance(given.battle.state()), .hash = given.battle.hash()}));
  }
  EXPECT_TRUE(own_sink.bytes() == given_sink.bytes());
}

TEST(Recorder, AFullDiskLeavesACutRecordingEvenIfRoomComesBack) {
  SmallDisk disk;
  LiveBrawl live(disk);
  must(live.step());
  must(live.recorder.flush());
  must(live.step());
  disk.room_bytes = 40;
  EXPECT_FALSE(live.recorder.flush());
  disk.room_bytes = SIZE_MAX;
  EXPECT_FALSE(live.step());
  EXPECT_EQ(live.recorder.finish({}).error().message, "the disk is full");
  const Verification result = verified(disk.held);
  EXPECT_EQ(name_of(result.fault), "cut");
  EXPECT_EQ(reached(result), 1);
}

}  // namespace
}  // namespace phalanx::proto

#include <gmock/gmock.h>

#include <cmath>

#include "local/player.hpp"
#include "phalanx/proto/playback.hpp"
#include "phalanx/proto/recorder.hpp"
#include "phalanx/proto/recovery.hpp"
#include "phalanx/proto/seal.hpp"
#include "phalanx/sim/upgrade.hpp"
#include "phalanx/v1/match.pb.h"

namespace phalanx::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::HasSubstr;

std::string compiled_pack(const std::string& path) {
  return server::encode_compiled(scenario_at("content/packs/" + path + ".toml"));
}

proto::Verification verified(const std::string& recording) {
  proto::MemorySource source(recording);
  return proto::verify(source, {});
}

sim::Command stop_of(std::int32_t unit) {
  return {.kind = sim::CommandKind::stop, .unit = sim::UnitId{unit}};
}

/// What that revision would have saved on tick 0.
std::string save_of_revision(std::uint32_t revision) {
  const std::string bytes = server::encode_compiled(scenario_at("tests/local/alone.toml"));
  const std::string ours = LocalPlayer(LocalMatch::start(bytes, {})).save();
  proto::MemorySource source(ours);
  const proto::Recovery found = proto::recover(source, {});
  if (!found.header || !found.battle) throw std::runtime_error("the save has no battle");
  sim::State state = sim::schema_at_revision(found.battle->rules(), std::min(revision, sim::revision));
  proto::RecordingHeader header = *found.header;
  header.revision = revision;
  header.schema = state;
  state.copy_by_name(found.battle->state());
  v1::MatchNote terms;
  EXPECT_TRUE(terms.ParseFromString(found.notes.at(0).bytes));
  terms.mutable_spec()->set_revision(revision);

  proto::MemorySink sink;
  auto recorder = proto::Recorder::open(sink);
  EXPECT_TRUE(recorder->note(terms.SerializeAsString()));
  EXPECT_TRUE(recorder->begin(header, state, sim::hash(state)));
  return proto::sealed(std::string(sink.bytes()), {});
}

TEST(LocalMatch, ThePlayerHasOneSeatAndTheComputerPlaysTheOther) {
  LocalPlayer player(LocalMatch::start(compiled("turns"), {.team = sim::Team{2}}));
  EXPECT_EQ(player.status().seat, sim::SeatId{2});
  EXPECT_EQ(player.game.session().seats().at(0).player, sim::Player::computer);
  player.frames(30);
  ASSERT_TRUE(player.game.session().is_my_turn());
  EXPECT_EQ(player.game.current().units()[1].hp, sim::Fixed::thousandths(10'000));
  ASSERT_TRUE(player.game.session().send({.kind = sim::CommandKind::end_turn}));
  const client::Ended end = player.play_out();
  EXPECT_EQ(end.winner, sim::Team{1});
  EXPECT_TRUE(end.verified);
  const proto::Verification proof = verified(player.save());
  EXPECT_TRUE(proof.complete && !proof.fault);
  EXPECT_EQ(proof.hash, end.hash);
}

TEST(LocalMatch, ASeatThatNoHumanCanHaveIsRefused) {
  const std::string bytes = server::encode_compiled(scenario_at("tests/client/allies.toml"));
  EXPECT_EQ(error_of(LocalMatch::start(bytes, {.seat = sim::SeatId{3}})),
            "the scenario has no seat 3 for a human; it has 1, 2");
  EXPECT_EQ(error_of(LocalMatch::start(bytes, {.team = sim::Team{2}})),
            "the scenario has no seat for a human in team 2");
}

TEST(LocalMatch, TheSeedAloneDecidesTheRolls) {
  const auto hash_with = [](std::optional<std::uint64_t> seed) {
    return LocalPlayer(LocalMatch::start(compiled("gamble"), {}, seed)).play_out().hash;
  };
  EXPECT_EQ(hash_with({}), hash_with({}));
  EXPECT_EQ(hash_with(7), hash_with(7));
  EXPECT_NE(hash_with(7), hash_with(8));
}

TEST(LocalMatch, SpeedMultipliesTheTicksAndLeavesNoDebt) {
  LocalPlayer player(LocalMatch::start(compiled("turns"), {}));
  player.frames(30);
  EXPECT_EQ(player.tick(), 30);
  ASSERT_TRUE(player.match->set_speed(4));
  player.frames(30);
  EXPECT_EQ(player.tick(), 150);
  ASSERT_TRUE(player.match->set_speed(1000));
  player.frames(10);
  EXPECT_EQ(player.tick(), 150 + 10 * 32);
  ASSERT_TRUE(player.match->set_speed(0.5));
  player.frames(21);
  EXPECT_EQ(player.tick(), 480);
  for (const double speed : {0.0, -1.0, 1001.0, std::nan("")}) EXPECT_FALSE(player.match->set_speed(speed));
}

TEST(LocalMatch, TheBlendIsEvenFromTheFirstFrameAtANewSpeed) {
  LocalPlayer player(LocalMatch::start(compiled("turns"), {}));
  player.frames(30);
  ASSERT_TRUE(player.match->set_speed(0.25));
  for (int frame = 1; frame <= 12; ++frame) {
    player.frames(1);
    EXPECT_NEAR(player.tick() + player.game.blend(), 30 + frame * 0.25, 0.001) << frame;
  }
}

TEST(LocalMatch, AGameThatWasAwayForAnHourLosesAQuarterOfASecond) {
  LocalPlayer player(LocalMatch::start(compiled("turns"), {}));
  player.frames(1, 1h);
  EXPECT_EQ(player.tick(), 7);
  EXPECT_EQ(player.status().reconnects, 0);
}

TEST(LocalMatch, ALongPauseRunsNoTickAndStillAnswers) {
  LocalPlayer player(LocalMatch::start(compiled("turns"), {}));
  player.frames(5);
  player.match->set_paused(true);
  ASSERT_TRUE(player.game.session().send(stop_of(1)));
  player.frames(2400, 250ms);
  ASSERT_TRUE(player.game.session().ask_options(sim::UnitId{1}));
  player.frames(1);
  EXPECT_EQ(player.status().phase, client::Phase::paused);
  EXPECT_EQ(player.tick(), 5);
  EXPECT_EQ(player.notices.all<client::UnitOptions>().size(), 1U);
  EXPECT_TRUE(player.notices.all<client::Fate>().empty());

  player.match->set_paused(false);
  player.frames(3);
  EXPECT_EQ(player.tick(), 8);
  EXPECT_EQ(player.notices.all<client::Fate>().at(0).tick.count, 6);
  EXPECT_TRUE(player.notices.all<client::Reconnecting>().empty());
}

TEST(LocalMatch, ASaveGoesOnFromItsVeryTickToTheSameEnd) {
  const std::string bytes = compiled_pack("autobattler/demo");
  const sim::Command order{
      .kind = sim::CommandKind::attack, .unit = sim::UnitId{4}, .target = sim::UnitId{16}};
  LocalPlayer first(LocalMatch::start(bytes, {}));
  // Saving must not hold the battle back.
  for (int i = 0; i < 41; ++i) {
    first.frames(1);
    first.save();
  }
  ASSERT_EQ(first.tick(), 41);
  ASSERT_TRUE(first.game.session().send(order));
  LocalPlayer second(LocalMatch::load(first.save(), {}));
  EXPECT_EQ(second.tick(), 41);
  EXPECT_EQ(second.status().hash, first.status().hash);
  EXPECT_EQ(second.status().seat, sim::SeatId{1});

  const client::Ended end = first.play_out();
  EXPECT_EQ(second.play_out().hash, end.hash);
  EXPECT_NE(LocalPlayer(LocalMatch::start(bytes, {})).play_out().hash, end.hash);
  const proto::Verification proof = verified(second.save());
  EXPECT_TRUE(proof.complete && !proof.fault);

  LocalPlayer late(LocalMatch::load(second.save(), {}));
  EXPECT_EQ(late.play_out().hash, end.hash);
  EXPECT_EQ(late.save(), second.save());
}

TEST(LocalMatch, APlayerWhoLeftCanSaveAndCommandAgainAfterLoading) {
  LocalPlayer first(LocalMatch::start(compiled("quiet"), {}));
  for (int i = 0; i < 3; ++i) ASSERT_TRUE(first.game.session().send(stop_of(1)));
  first.frames(5);
  first.game.session().leave();
  first.frames(5);
  ASSERT_TRUE(first.status().finished);

  LocalPlayer second(LocalMatch::load(first.save(), {}));
  ASSERT_TRUE(second.game.session().send(stop_of(1)));
  second.frames(2);
  const std::vector<client::Fate> fates = second.notices.all<client::Fate>();
  ASSERT_EQ(fates.size(), 1U);
  EXPECT_EQ(fates[0].tick.count, 6);
}

TEST(LocalMatch, ASaveOfAPausedDeploymentKeepsItsPlacements) {
  LocalPlayer first(LocalMatch::start(compiled_pack("autobattler/arena"), {}));
  first.match->set_paused(true);
  const sim::Point at = first.game.map()->centre({2, 2});
  ASSERT_TRUE(first.game.session().place(std::array{client::PlacedUnit{sim::UnitId{1}, at}}));
  first.frames(200, 250ms);
  ASSERT_NE(first.game.session().deployment(), nullptr);

  LocalPlayer second(LocalMatch::load(first.save(), {}));
  EXPECT_EQ(second.status().phase, client::Phase::deploying);
  ASSERT_TRUE(second.game.session().ready());
  second.frames(1, 1ms);
  ASSERT_TRUE(second.status().joined);
  EXPECT_EQ(second.game.current().units()[0].at, at);
}

TEST(LocalMatch, UnderFogThePlayerHasItsViewAndAReplayHasAny) {
  LocalPlayer player(LocalMatch::start(server::encode_compiled(scenario_at("tests/client/dusk.toml")), {}));
  EXPECT_EQ(player.game.current().units().size(), 3U);
  player.frames(20);
  LocalPlayer loaded(LocalMatch::load(player.save(), {}));
  const client::Ended end = loaded.play_out();
  EXPECT_EQ(player.play_out().hash, end.hash);

  LocalPlayer as_team(LocalMatch::play(loaded.save(), {.view = sim::Team{1}}));
  EXPECT_EQ(as_team.play_out().hash, end.hash);
  LocalPlayer whole(LocalMatch::play(loaded.save(), {}));
  EXPECT_EQ(whole.game.current().units().size(), 5U);
  EXPECT_EQ(whole.game.facts().abilities.size(), 4U);
  EXPECT_EQ(whole.play_out().hash, verified(loaded.save()).hash);
  EXPECT_FALSE(whole.match->save(whole.game.session()));
}

TEST(LocalMatch, ADesyncIsMendedFromTheRecording) {
  LocalPlayer player(LocalMatch::start(compiled("quiet"), {.faults = {client::one_wrong_cell({20})}}));
  EXPECT_TRUE(player.play_out().verified);
  EXPECT_EQ(player.status().desyncs, 1);
}

TEST(LocalMatch, ALargeArmyJoinsAndIsLoaded) {
  LocalPlayer player(
      LocalMatch::start(server::encode_compiled(scenario_at("tests/bench/field-1k.toml")), {}));
  player.frames(2);
  LocalPlayer loaded(LocalMatch::load(player.save(), {}));
  EXPECT_EQ(loaded.game.current().units().size(), 960U);
  EXPECT_EQ(loaded.tick(), 2);
}

TEST(LocalMatch, ASaveCanBePlayedAsFarAsItGoes) {
  LocalPlayer player(LocalMatch::start(compiled("quiet"), {}));
  player.frames(12);
  EXPECT_EQ(LocalPlayer(LocalMatch::play(player.save(), {})).play_out().tick.count, 12);
}

TEST(LocalMatch, EveryCutAndEveryChangedByteOfACompiledScenarioIsRefused) {
  const std::string bytes = compiled("quiet");
  for (std::size_t i = 1; i < bytes.size(); ++i) {
    EXPECT_THAT(error_of(LocalMatch::start(bytes.substr(0, i), {})), HasSubstr("cut off")) << i;
    std::string changed = bytes;
    changed[i] ^= 1;
    EXPECT_THAT(error_of(LocalMatch::start(changed, {})), HasSubstr("compiled scenario")) << i;
  }
  std::string newer = bytes;
  newer[8] = 2;
  EXPECT_EQ(error_of(LocalMatch::start(newer, {})),
            "the compiled scenario has format 2, and this release reads format 1");
  EXPECT_THAT(error_of(LocalMatch::start(bytes + "\n", {})), HasSubstr("it goes on after"));
  EXPECT_THAT(error_of(LocalMatch::start("", {})), HasSubstr("is empty"));
  EXPECT_THAT(error_of(LocalMatch::start("ticks = 60", {})), HasSubstr("not a compiled scenario"));
}

TEST(LocalMatch, ACompiledScenarioOfAnotherRevisionIsRefused) {
  for (const std::uint32_t other : {sim::revision - 1, sim::revision + 1}) {
    std::string bytes = compiled("quiet");
    v1::SpecNote note;
    ASSERT_TRUE(note.ParseFromString(bytes.substr(16, bytes.size() - 24)));
    note.set_revision(other);
    bytes = bytes.substr(0, 16) + note.SerializeAsString();
    const std::uint64_t checksum = sim::hash_bytes(bytes);
    for (unsigned shift = 0; shift < 64; shift += 8) bytes += static_cast<char>(checksum >> shift);
    EXPECT_THAT(error_of(LocalMatch::start(bytes, {})),
                HasSubstr("is for simulation revision " + std::to_string(other)));
  }
}

TEST(LocalMatch, ASaveOfAnEarlierRevisionGoesOnAndOneOfALaterIsRefused) {
  LocalPlayer player(LocalMatch::load(save_of_revision(sim::oldest_revision), {}));
  player.frames(7);
  EXPECT_EQ(LocalPlayer(LocalMatch::load(player.save(), {})).play_out().tick.count, 60);
  EXPECT_THAT(error_of(LocalMatch::load(save_of_revision(sim::revision + 1), {})),
              HasSubstr("recorded by simulation revision " + std::to_string(sim::revision + 1)));
}

TEST(LocalMatch, EveryCutOfASaveIsRefusedEvenWhereAnEarlierSaveEnded) {
  LocalPlayer player(LocalMatch::start(compiled("quiet"), {}));
  player.frames(5);
  LocalPlayer loaded(LocalMatch::load(player.save(), {}));
  loaded.frames(5);
  loaded.save();
  loaded.frames(5);
  const std::string midway = loaded.save();
  loaded.play_out();
  const std::string complete = loaded.save();
  const auto expect_cut = [](const std::string& bytes) {
    EXPECT_THAT(error_of(LocalMatch::load(bytes, {})), HasSubstr("cut off")) << bytes.size();
  };
  for (std::size_t size = 1; size < midway.size(); ++size) expect_cut(midway.substr(0, size));
  for (std::size_t lost = 1; lost < 100; ++lost) expect_cut(complete.substr(0, complete.size() - lost));
}

TEST(LocalMatch, AScenarioWithTheGamesOwnCodeNeedsItsRegistry) {
  EXPECT_THAT(error_of(LocalMatch::start(compiled("waving"), {})), HasSubstr("wave"));
  EXPECT_TRUE(LocalMatch::start(compiled("waving"), {.registry = registry_with_wave()}));
}

TEST(LocalMatch, BytesOfTheWrongKindOrWithDamageAreRefused) {
  LocalPlayer player(LocalMatch::start(compiled("quiet"), {}));
  player.frames(12);
  const std::string saved = player.save();
  EXPECT_THAT(error_of(LocalMatch::start(saved, {})), HasSubstr("not a compiled scenario"));
  for (const std::string& foreign : {compiled("quiet"), std::string()}) {
    EXPECT_THAT(error_of(LocalMatch::load(foreign, {})), HasSubstr("cannot be loaded"));
    EXPECT_THAT(error_of(LocalMatch::play(foreign, {})), HasSubstr("cannot be played"));
  }
  for (std::size_t i = 0; i < saved.size(); i += 37) {
    std::string changed = saved;
    changed[i] ^= 1;
    EXPECT_FALSE(LocalMatch::load(changed, {})) << i;
  }
}

}  // namespace
}  // namespace phalanx::testing

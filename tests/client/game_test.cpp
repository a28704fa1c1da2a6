#include "phalanx/client/game.hpp"

#include <gmock/gmock.h>

#include <map>
#include <random>
#include <set>

#include "client/script.hpp"

namespace phalanx::testing {
namespace {

using namespace std::chrono_literals;

/// A view that is kept only by the callbacks.
struct Stage {
  client::Callbacks callbacks() {
    return {.on_spawn = [this](const client::Unit& unit) { EXPECT_TRUE(units.insert(unit.id).second); },
            .on_effect_added =
                [this](const client::Effect& effect) {
                  EXPECT_TRUE(units.contains(effect.holder) && effects.emplace(effect.uid, effect).second);
                },
            .on_effect_changed = [this](const client::Effect& effect) { effects.at(effect.uid) = effect; },
            .on_hit = [this](const client::Hit& /*hit*/) { ++hits; },
            .on_effect_removed =
                [this](const client::Effect& effect) {
                  EXPECT_TRUE(units.contains(effect.holder) && effects.erase(effect.uid) == 1);
                },
            .on_death = [this](const client::Unit& unit) { deaths += units.erase(unit.id); },
            .on_frame = [this](const client::Frame& frame) { compare(frame); }};
  }

  void compare(const client::Frame& frame) {
    ++frames;
    ASSERT_TRUE(std::ranges::equal(units, frame.units(), {}, {}, &client::Unit::id));
    ASSERT_EQ(effects.size(), frame.state().column("effects", "uid").size());
    for (const client::Effect& effect : frame.effects()) ASSERT_TRUE(effects.at(effect.uid) == effect);
  }

  std::set<sim::UnitId> units;
  std::map<sim::EffectUid, client::Effect> effects;
  std::size_t frames = 0;
  std::size_t deaths = 0;
  std::size_t hits = 0;
};

void feed(client::Game& game, const ServerMessages& messages, client::Time now = {}) {
  game.poll(now);
  if (game.session().take_request() == client::Request::connect) game.session().connected();
  game.session().receive(stream_of(messages));
  game.poll(now);
}

const Script& skirmish_script() {
  static const Script script(scenario_at("tests/bench/skirmish.toml"));
  return script;
}

TEST(Game, AViewThatFollowsTheCallbacksNeverDriftsThroughSkipsAndDesyncs) {
  const Script& script = skirmish_script();
  Stage stage;
  client::Game game({.faults = {client::one_wrong_cell({101})}}, stage.callbacks());
  feed(game, {script.welcome(), script.snapshot(100), script.tick(101)});
  EXPECT_EQ(game.current().tick().count, 100) << "a wrong state is never shown";
  feed(game, {script.snapshot(101), script.skip(400)});
  EXPECT_EQ(&game.previous(), &game.current());
  for (std::int32_t tick = 401; tick <= 600; ++tick) feed(game, {script.tick(tick)});
  EXPECT_EQ(stage.frames, 203U);
  EXPECT_GT(stage.deaths, 0U);
  EXPECT_EQ(stage.deaths, 20 - script.state(600).column("units", "id").size());
  EXPECT_TRUE(game.previous().state() == script.state(599));
}

TEST(Game, TwoWithTheirOwnSocketsAreNotTakenForOneClient) {
  const auto hello = [] {
    client::Game game({}, {});
    feed(game, {});
    return game.session().take_output();
  };
  EXPECT_NE(hello(), hello());
}

TEST(Game, OnePollTakesOnlySoMuchOfABacklog) {
  client::Game game({}, {});
  feed(game, skirmish_script().whole());
  EXPECT_EQ(game.current().tick().count, 32);
  game.poll({});
  EXPECT_EQ(game.current().tick().count, 64);
}

TEST(Frame, ItFindsUnitsAttributesAndEffectsAndReadsWhatIsMissingAsNothing) {
  client::Frame frame;
  frame.assign({0}, skirmish_script().state(0));
  EXPECT_EQ(frame.find(sim::UnitId{8})->max_hp, sim::Fixed::whole(250));
  EXPECT_EQ(frame.attribute(sim::UnitId{8}, "range"), sim::Fixed::whole(7));
  EXPECT_EQ(frame.attribute(sim::UnitId{1}, "hp"), sim::Fixed::whole(400));
  EXPECT_EQ(frame.attribute(sim::UnitId{1}, "luck"), std::nullopt);
  EXPECT_EQ(frame.find(sim::UnitId{21}), nullptr);

  frame.assign({200}, skirmish_script().state(200));
  std::size_t held = 0;
  for (const client::Unit& unit : frame.units()) held += frame.effects_of(unit.id).size();
  EXPECT_GT(held, 0U);
  EXPECT_EQ(held, frame.effects().size());

  frame.assign({0}, {});
  EXPECT_TRUE(frame.units().empty() && frame.active_team() == sim::Team::none);
}

/// The mean error, in ticks, of each drawn frame's step, when ticks are `length` apart and up to `jitter`
/// late.
double roughness(std::chrono::microseconds length, std::chrono::microseconds jitter, bool is_smoothed) {
  constexpr std::chrono::microseconds frame{4000};
  std::mt19937 random(1);
  client::TickClock clock;
  clock.restart({}, 30);
  client::Time arrived;
  client::Time next(length);
  int ticks = 0;
  double last = 0;
  double errors = 0;
  for (int frames = 0; frames < 4000; ++frames) {
    const client::Time now(frames * frame);
    for (; next <= now; next = client::Time(length * (++ticks + 1) + jitter * (random() % 100) / 100))
      clock.advance(arrived = next, 1);
    const double position =
        ticks + (is_smoothed ? clock.blend(now) : std::min(1.0, 1.0 * (now - arrived) / length));
    EXPECT_GE(position, last);
    if (frames >= 1000) errors += std::abs(position - last - 1.0 * frame / length);
    last = position;
  }
  return errors / 3000;
}

TEST(TickClock, ItIsSteadyAtAnySpeedAndSmootherThanTheArrivals) {
  EXPECT_LT(roughness(33'333us, 0us, true), 0.001);
  EXPECT_LT(roughness(8'333us, 0us, true), 0.001);
  EXPECT_LT(roughness(100'000us, 0us, true), 0.001);
  EXPECT_LT(roughness(33'333us, 12'000us, true), 0.85 * roughness(33'333us, 12'000us, false));
}

TEST(TickClock, ItLearnsAVerySlowMatchAndKeepsItsBeatThroughABacklog) {
  client::TickClock clock;
  clock.restart({}, 30);
  for (int tick = 1; tick <= 4; ++tick) clock.advance(client::Time(1s * tick), 1);
  EXPECT_NEAR(clock.blend(client::Time(4500ms)), 0.5, 0.01);
  for (int late = 0; late < 10; ++late) clock.advance(client::Time(14s), 1);
  EXPECT_NEAR(clock.blend(client::Time(14500ms)), 0.5, 0.01);
}

TEST(TickClock, APauseDoesNotSlowWhatComesAfter) {
  client::TickClock clock;
  clock.restart({}, 20);
  for (int tick = 1; tick <= 40; ++tick) clock.advance(client::Time(50ms * tick), 1);
  EXPECT_EQ(clock.blend(client::Time(9s)), 1);
  clock.advance(client::Time(10s), 1);
  EXPECT_NEAR(clock.blend(client::Time(10s + 25ms)), 0.5, 0.01);
}

}  // namespace
}  // namespace phalanx::testing

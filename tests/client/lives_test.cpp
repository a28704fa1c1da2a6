#include "phalanx/client/lives.hpp"

#include <gmock/gmock.h>

#include <array>
#include <map>
#include <numeric>

#include "client/script.hpp"
#include "phalanx/client/game.hpp"
#include "phalanx/phalanx.h"
#include "phalanx/sample/picture.hpp"
#include "phalanx/sim/upgrade.hpp"
#include "support/fake_network.hpp"

namespace phalanx::testing {
namespace {

using sim::UnitId;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

content::Scenario coven() { return scenario_at("tests/client/coven.toml"); }

client::Frame coven_on(std::int32_t tick) {
  client::Frame frame;
  frame.assign({tick}, Script(coven()).state(tick));
  return frame;
}

TEST(Lives, AUnitHasThePresentFormSideAndOwnerAndItsLifeHasItsOwn) {
  const sim::Catalog catalog = coven().rules->catalog;
  const client::Frame frame = coven_on(35);
  EXPECT_EQ(catalog.unit_types.name(number(frame.find(UnitId{3})->type)), "sheep");
  EXPECT_EQ(catalog.unit_types.name(number(frame.life_of(UnitId{3}).value_or(client::Life{}).own_type)),
            "ogre");
  EXPECT_EQ(frame.find(UnitId{4})->team, sim::Team{1});
  EXPECT_EQ(frame.life_of(UnitId{4}).value_or(client::Life{}).own_team, sim::Team{2});
  EXPECT_EQ(client::owner_of(frame.state(), UnitId{4}), sim::SeatId{1});
  EXPECT_EQ(client::owner_of(frame.state(), UnitId{2}), sim::SeatId{2});
  EXPECT_TRUE(frame.find(UnitId{6})->is_prop);
  const client::Life totem = frame.life_of(UnitId{6}).value_or(client::Life{});
  EXPECT_EQ(std::pair(totem.summoner, totem.ends), std::pair(UnitId{1}, client::Due{66}));
  EXPECT_FALSE(frame.life_of(UnitId{7}));
}

TEST(Lives, AStateOfTheFirstReleaseHasItsTeamsAndNothingNew) {
  const content::Scenario scenario = served_scenario("quiet");
  sim::State old = sim::schema_at_revision(*scenario.rules, 2);
  old.copy_by_name(Script(scenario).state(1));
  client::Frame frame;
  frame.assign({1}, old);
  EXPECT_EQ(frame.find(UnitId{2})->team, sim::Team{2});
  EXPECT_TRUE(frame.life_of(UnitId{2}).value_or(client::Life{.ends = {0}}).ends.is_never());
  EXPECT_THAT(frame.corpses(), IsEmpty());
  EXPECT_THAT(frame.zones(), IsEmpty());
}

TEST(Lives, ASeatThatHasOnlyAnIdlePropIsNotWaitedFor) {
  const Script script(scenario_at("tests/client/idle-prop.toml"));
  EXPECT_TRUE(client::is_turn_of(script.state(0), sim::SeatId{1}));
  EXPECT_FALSE(client::is_turn_of(script.state(0), sim::SeatId{2}));
}

TEST(Lives, TheTerminalClientShowsThemAll) {
  FakeNetwork network(coven());
  const FakeClient& player = network.join();
  network.tick(35);
  const std::vector<std::string> lines =
      sample::Picture().draw(*player.session, {.columns = 200, .rows = 40});
  const std::string picture = std::accumulate(lines.begin(), lines.end(), std::string());
  for (const char* part : {"†", "░", "[was ogre]", "[from team 2]", "[prop] [of witch 1] [until tick 66]",
                           "[channels drain] [blink ×1]", "2 standing", "1 standing"})
    EXPECT_THAT(picture, HasSubstr(part));
}

/// A C client, and so a Game behind it, that hears what a server would say of the coven.
class CCoven : public ::testing::Test {
 public:
  CCoven() {
    phx_poll(handle.get());
    phx_take_request(handle.get());
    phx_connected(handle.get());
  }

  void hear(const ServerMessages& messages) {
    const std::string bytes = stream_of(messages);
    phx_receive(handle.get(), reinterpret_cast<const std::uint8_t*>(bytes.data()),
                static_cast<int>(bytes.size()));
    const std::map<std::int32_t, std::string> words{
        {PHX_EVENT_SPAWN, "spawn"},     {PHX_EVENT_RISE, "rise"},
        {PHX_EVENT_DEATH, "death"},     {PHX_EVENT_UNIT_CHANGED, "change"},
        {PHX_EVENT_ZONE_ADDED, "zone"}, {PHX_EVENT_ZONE_REMOVED, "no zone"}};
    const std::int32_t count = phx_poll(handle.get());
    for (std::int32_t i = 0; i < count; ++i) {
      const phx_event& event = *phx_get_event(handle.get(), i);
      if (!words.contains(event.kind)) continue;
      told.push_back(std::to_string(event.tick) + " " + words.at(event.kind) + " " +
                     std::to_string(event.unit.id + event.zone.source) + "/" +
                     std::to_string(event.unit.team + event.zone.team));
    }
  }

  const Script script{coven()};
  const phx_options options{.size = sizeof(phx_options)};
  const std::unique_ptr<phx_client, decltype(&phx_close)> handle{phx_open(&options), phx_close};
  /// Each has the tick, what happened, the unit or the zone's source, and its team.
  std::vector<std::string> told;
};

TEST_F(CCoven, EachDeathRisingAndChangeIsToldInItsTurn) {
  hear({script.welcome(), script.snapshot(0)});
  told.clear();
  for (std::int32_t tick = 1; tick <= 100; ++tick) hear({script.tick(tick)});
  EXPECT_THAT(told, ElementsAre("4 zone 1/1", "6 spawn 6/1", "8 death 5/2", "10 change 3/2", "12 change 4/1",
                                "14 death 2/2", "40 change 3/2", "44 spawn 2/2", "44 rise 2/2",
                                "64 spawn 5/2", "64 rise 5/2", "64 no zone 1/1", "66 death 6/1",
                                "70 death 2/2", "72 change 4/2", "100 spawn 2/2", "100 rise 2/2"));
}

TEST_F(CCoven, NobodyRisesOnJoining) {
  hear({script.welcome(), script.snapshot(50)});
  EXPECT_THAT(told, ElementsAre("50 spawn 1/1", "50 spawn 2/2", "50 spawn 3/2", "50 spawn 4/1",
                                "50 spawn 6/1", "50 zone 1/1"));
}

TEST_F(CCoven, LivesCorpsesZonesChannelsAndChargesAreRead) {
  hear({script.welcome(), script.snapshot(35)});
  phx_client* client = handle.get();
  phx_life life{};
  ASSERT_EQ(phx_read_life(client, PHX_CURRENT, 6, &life), 0);
  EXPECT_EQ(std::tuple(life.own_team, life.is_prop, life.summoner, life.ends.at), std::tuple(1, 1, 1, 66));
  EXPECT_EQ(phx_read_life(client, PHX_CURRENT, 7, &life), -1);

  std::array<phx_corpse, 2> corpses{};
  ASSERT_EQ(phx_read_corpses(client, PHX_CURRENT, corpses.data(), 2), 2);
  EXPECT_EQ(std::tuple(corpses[0].unit, corpses[0].at.x, corpses[0].rises.at, corpses[0].rises_with_hp),
            std::tuple(2, 10'000, 44, 60'000));
  EXPECT_EQ(std::tuple(corpses[1].unit, corpses[1].rots_at, corpses[1].rises.at),
            std::tuple(5, 158, INT32_MAX));

  phx_zone zone{};
  ASSERT_EQ(phx_read_zones(client, PHX_CURRENT, &zone, 1), 1);
  EXPECT_STREQ(phx_name(client, PHX_EFFECTS, zone.effect), "scorched");
  EXPECT_EQ(std::tuple(zone.side, zone.at.y, zone.radius, zone.ends.at),
            std::tuple(PHX_ENEMIES, 4000, 2000, 64));

  phx_cast cast{};
  ASSERT_EQ(phx_read_casts(client, PHX_CURRENT, &cast, 1), 1);
  EXPECT_EQ(std::tuple(cast.unit, cast.target, cast.next_pulse_at, cast.ends_at), std::tuple(1, 3, 45, 60));

  std::array<phx_cooldown, 11> cooldowns{};
  ASSERT_EQ(phx_read_cooldowns(client, PHX_CURRENT, 1, cooldowns.data(), 11), 11);
  const phx_cooldown blink = cooldowns.at(phx_find(client, PHX_ABILITIES, "blink"));
  EXPECT_EQ(std::pair(blink.charges, blink.recharged_at), std::pair(1, 92));
  EXPECT_EQ(cooldowns.at(phx_find(client, PHX_ABILITIES, "hex")).charges, -1);
}

TEST_F(CCoven, TheLogHasTheEventsOfTheLastPoll) {
  v1::ServerMessage first = script.tick(1);
  v1::Event& event = *first.mutable_tick()->add_events();
  event.set_kind(v1::EVENT_KIND_CHANNEL);
  event.set_source(1);
  event.set_raw(2500);
  hear({script.welcome(), script.snapshot(0), first});
  phx_log_entry entry{};
  ASSERT_EQ(phx_read_log(handle.get(), &entry, 1), 1);
  EXPECT_EQ(std::tuple(entry.tick, entry.kind, entry.source, entry.effect, entry.raw),
            std::tuple(1, PHX_LOG_CHANNEL, 1, -1, 2500));
  hear({script.tick(2)});
  EXPECT_EQ(phx_read_log(handle.get(), nullptr, 0), 0);
}

}  // namespace
}  // namespace phalanx::testing

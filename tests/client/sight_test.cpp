#include "phalanx/client/sight.hpp"

#include <gmock/gmock.h>

#include <map>
#include <numeric>

#include "client/script.hpp"
#include "phalanx/client/game.hpp"
#include "phalanx/phalanx.h"
#include "phalanx/sample/picture.hpp"

namespace phalanx::testing {
namespace {

using client::CellSight;
using sim::UnitId;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// The scenario's first lines say what happens on which tick.
class Dusk : public ::testing::Test {
 public:
  static constexpr UnitId scout{1};
  static constexpr UnitId rogue{4};

  [[nodiscard]] client::Frame on(std::int32_t tick) const {
    client::Frame frame;
    frame.assign({tick}, script.state(tick), scenario.rules->catalog);
    return frame;
  }

  /// What a C client, and so a Game behind it, tells of units as it hears these messages.
  static std::vector<std::string> told_of(const ServerMessages& messages) {
    const phx_options options{.size = sizeof(phx_options)};
    const std::unique_ptr<phx_client, decltype(&phx_close)> handle{phx_open(&options), phx_close};
    phx_poll(handle.get());
    phx_take_request(handle.get());
    phx_connected(handle.get());
    const std::map<std::int32_t, std::string> words{
        {PHX_EVENT_SPAWN, "spawn"},          {PHX_EVENT_RISE, "rise"},       {PHX_EVENT_DEATH, "death"},
        {PHX_EVENT_CAME_INTO_SIGHT, "came"}, {PHX_EVENT_LEFT_SIGHT, "left"}, {PHX_EVENT_FOUND_DEAD, "found"}};
    std::vector<std::string> told;
    for (const v1::ServerMessage& message : messages) {
      const std::string bytes = stream_of({message});
      phx_receive(handle.get(), reinterpret_cast<const std::uint8_t*>(bytes.data()),
                  static_cast<int>(bytes.size()));
      for (std::int32_t i = 0, count = phx_poll(handle.get()); i < count; ++i) {
        const phx_event& event = *phx_get_event(handle.get(), i);
        if (words.contains(event.kind))
          told.push_back(std::to_string(event.tick) + " " + words.at(event.kind) + " " +
                         std::to_string(event.unit.id));
      }
    }
    return told;
  }

  const content::Scenario scenario = scenario_at("tests/client/dusk.toml");
  const Script script{scenario};
};

TEST_F(Dusk, ComingAndGoingIsToldApartFromBirthAndDeath) {
  EXPECT_THAT(told_of(script.whole()), ElementsAre("0 spawn 1", "0 spawn 2", "0 spawn 3", "2 came 4",
                                                   "8 death 3", "12 spawn 5", "20 left 4", "40 found 4"));
}

TEST_F(Dusk, ACorpseIsFoundOnATickOnWhichOthersAreForgotten) {
  const Script forgetful(scenario_at("tests/client/forgetful.toml"));
  EXPECT_THAT(forgetful.state(8).column("sightings", "number"), ElementsAre(1, 4, 5));
  EXPECT_THAT(told_of(forgetful.whole()),
              ElementsAre("0 spawn 1", "0 spawn 2", "0 spawn 3", "0 spawn 4", "0 spawn 5", "1 death 2",
                          "1 death 3", "1 death 4", "1 left 5", "8 found 5"));
}

TEST_F(Dusk, TheyAreToldApartAcrossTicksThatWereMissed) {
  EXPECT_THAT(told_of({script.welcome(), script.snapshot(5), script.skip(25)}),
              ElementsAre("5 spawn 1", "5 spawn 2", "5 spawn 3", "5 spawn 4", "25 spawn 5", "25 death 3",
                          "25 left 4"));
}

TEST_F(Dusk, AUnitThatDiesUnseenStaysWhereItWasLastSeen) {
  EXPECT_FALSE(on(1).sighting_of(rogue));
  const client::Sighting lost = on(35).sighting_of(rogue).value_or(client::Sighting{});
  EXPECT_EQ(lost.status, sim::Sighting::out_of_sight);
  EXPECT_EQ(std::tuple(lost.team, lost.came_tick.count, lost.left_tick.count),
            std::tuple(sim::Team{2}, 2, 20));
  EXPECT_EQ(lost.at, (sim::Point{{5000}, {1000}}));
  EXPECT_EQ(on(45).sightings().at(0).at, (sim::Point{{31'000}, {1000}}));
}

TEST_F(Dusk, CellsAreInSightOrRememberedOrUnknown) {
  const client::Frame frame = on(45);
  EXPECT_EQ(frame.sight_at({35, 1}), CellSight::in_sight);
  EXPECT_EQ(frame.sight_at({6, 1}), CellSight::seen_before);
  EXPECT_EQ(frame.sight_at({36, 1}), CellSight::never_seen);
  EXPECT_EQ(frame.sight_at({-1, 0}), CellSight::never_seen);
  const sim::TerrainMap& map = *scenario.rules->catalog.map;
  const std::vector<CellSight> cells = client::sight_cells(map, frame.state());
  for (std::int32_t i = 0; i < map.width * map.height; ++i)
    EXPECT_EQ(cells.at(i), frame.sight_at({i % map.width, i / map.width})) << i;
}

TEST_F(Dusk, AStateThatHasEverythingHasNoFog) {
  const sim::Battle whole(scenario.rules, scenario.setup);
  EXPECT_EQ(client::view_team(whole.state()), sim::Team::none);
  EXPECT_EQ(client::sight_at(whole.state(), {20, 0}), CellSight::in_sight);
  EXPECT_THAT(client::sightings_in(whole.state()), IsEmpty());
  EXPECT_FALSE(client::has_secrets(whole.state(), UnitId{2}));
}

TEST_F(Dusk, WhatIsHiddenDoesNotReadAsZero) {
  const client::Frame frame = on(7);
  EXPECT_EQ(frame.attribute(scout, "gold"), sim::Fixed::whole(3));
  EXPECT_EQ(frame.attribute(rogue, "gold"), std::nullopt);
  EXPECT_EQ(frame.attribute(rogue, "vision"), sim::Fixed::whole(2));
  EXPECT_TRUE(frame.casts().at(0).is_aim_hidden);
  EXPECT_THAT(frame.cooldowns_of(rogue), IsEmpty());
}

TEST_F(Dusk, ALockstepClientIsToldWhyItGoesOnAsAMirror) {
  Puppet puppet({.mode = client::Mode::lockstep});
  puppet.accept({Script::refusal(v1::REASON_FOG_NEEDS_MIRROR, false)});
  puppet.accept(script.whole());
  const client::Status& status = puppet.status();
  EXPECT_EQ(std::tuple(status.mode, status.mirror_reason, status.view, status.verified_ticks),
            std::tuple(client::Mode::mirror, "fog_needs_mirror", sim::Team{1}, 60));
}

TEST_F(Dusk, AnEndWithNoHashChangesNoHistory) {
  Puppet puppet;
  puppet.accept({script.welcome(), script.snapshot(60)});
  puppet.drop();
  v1::ServerMessage over = script.over(60);
  over.mutable_refusal()->mutable_end()->set_hash(0);
  puppet.accept({over});
  EXPECT_TRUE(std::holds_alternative<client::Ended>(puppet.notices.list.back()));
}

TEST_F(Dusk, TheTerminalClientDrawsTheFog) {
  Puppet puppet;
  puppet.accept({script.welcome(), script.snapshot(25)});
  const std::vector<std::string> lines = sample::Picture().draw(puppet.session, {.columns = 120, .rows = 30});
  const std::string picture = std::accumulate(lines.begin(), lines.end(), std::string());
  for (const char* part : {"team 1's view", "▒▒▒▒", "?", "0 in sight", "3 standing"})
    EXPECT_THAT(picture, HasSubstr(part));
}

}  // namespace
}  // namespace phalanx::testing

#include <gmock/gmock.h>

#include <numeric>

#include "client/script.hpp"
#include "phalanx/content/printable.hpp"
#include "phalanx/sample/describe.hpp"
#include "phalanx/sample/picture.hpp"
#include "support/fake_network.hpp"

namespace phalanx::testing {
namespace {

using sim::CommandKind;
using sim::UnitId;
using ::testing::HasSubstr;

sim::Result<sample::Order> typed(const std::string& line) {
  return sample::parse_order(line, served_scenario("every-table").rules->catalog);
}

sim::Command command_typed(const std::string& line) { return std::get<sim::Command>(*typed(line)); }

std::string drawn(const client::Session& session) {
  const std::vector<std::string> lines = sample::Picture().draw(session, {});
  return std::accumulate(lines.begin(), lines.end(), std::string());
}

std::string drawn(const FakeClient& watcher) { return drawn(*watcher.session); }

TEST(Orders, EachKindOfCommandCanBeTyped) {
  EXPECT_EQ(command_typed("move 1 -2.5 0.3"),
            (sim::Command{.kind = CommandKind::move, .unit = UnitId{1}, .point = {{-2500}, {300}}}));
  EXPECT_EQ(command_typed("attack 1 2"),
            (sim::Command{.kind = CommandKind::attack, .unit = UnitId{1}, .target = UnitId{2}}));
  EXPECT_EQ(command_typed("cast 1 \"zap\" 3"),
            (sim::Command{.kind = CommandKind::cast, .unit = UnitId{1}, .target = UnitId{3}, .subject = 2}));
  EXPECT_EQ(command_typed("stop 1").kind, CommandKind::stop);
  EXPECT_EQ(command_typed("consume 1 potion").kind, CommandKind::consume);
  EXPECT_EQ(command_typed("equip 1 potion").kind, CommandKind::equip);
  EXPECT_EQ(command_typed("unequip 1 potion").kind, CommandKind::unequip);
  EXPECT_EQ(command_typed("drop 1 potion").kind, CommandKind::drop);
  EXPECT_EQ(command_typed("end_turn").kind, CommandKind::end_turn);
  EXPECT_EQ(command_typed("wave 1 on 2 at 3 4 0.5"), (sim::Command{.kind = CommandKind::custom,
                                                                   .unit = UnitId{1},
                                                                   .target = UnitId{2},
                                                                   .point = {{3000}, {4000}},
                                                                   .arguments = {{500}}}));
}

TEST(Orders, DeploymentAndSurrenderCanBeTyped) {
  const auto place = std::get<sample::PlaceUnit>(*typed("place 3 -2.5 1"));
  EXPECT_EQ(place.unit, UnitId{3});
  EXPECT_EQ(place.at, (sim::Point{{-2500}, {1000}}));
  EXPECT_TRUE(std::holds_alternative<sample::Ready>(*typed("ready")));
  EXPECT_TRUE(std::holds_alternative<sample::Surrender>(*typed("surrender")));
}

TEST(Orders, AMistakeIsNamed) {
  EXPECT_THAT(typed("cast 1 zop").error().message, HasSubstr("no ability 'zop'; did you mean 'zap'?"));
  EXPECT_THAT(typed("move 1 2").error().message, HasSubstr("a y is missing"));
  EXPECT_THAT(typed("move 1 nan 0").error().message, HasSubstr("'nan' is not an x"));
  EXPECT_THAT(typed("stop 1 2").error().message, HasSubstr("one word too many"));
  EXPECT_THAT(typed("apply 1 burn").error().message, HasSubstr("no command 'apply'"));
}

TEST(Addresses, AHostAndAPortAreBothNeeded) {
  EXPECT_EQ(client::parse_address("[::1]:7777")->host, "::1");
  EXPECT_EQ(to_string(*client::parse_address("[::1]:7777")), "[::1]:7777");
  for (const char* text : {"localhost", ":7777", "localhost:", "localhost:65536", "localhost:-1", "a:1x"}) {
    EXPECT_FALSE(client::parse_address(text)) << text;
  }
}

TEST(WordReader, NoControlCharacterReachesTheTerminal) {
  EXPECT_EQ(content::printable("a\x1b[2J\n\xc2\x9b é", "?"), "a?[2J?? é");
}

TEST(Picture, ItShowsDebuffsByUniqueIdAndTheTicksVerified) {
  FakeNetwork network(served_scenario("every-table"));
  const FakeClient& watcher = network.join();
  network.tick(3);
  // The passive of unit 4, which has died, took the first id.
  EXPECT_THAT(drawn(watcher), HasSubstr("burn @2"));
  EXPECT_THAT(drawn(watcher), HasSubstr("3 verified"));
}

TEST(Picture, ItShowsWhoseTurnItIs) {
  FakeNetwork network(served_scenario("turns"));
  EXPECT_THAT(drawn(network.join()), HasSubstr("your turn"));
  EXPECT_THAT(drawn(network.join()), HasSubstr("team 1's turn"));
}

TEST(Picture, ItShowsTheDeploymentAPauseTheRoundTripAndAnOutage) {
  const Script script;
  Puppet puppet;
  puppet.accept({script.welcome(), Script::deployment(), Script::standing(v1::PHASE_DEPLOYING)});
  EXPECT_THAT(drawn(puppet.session), HasSubstr("zone x -10 to -2, y -5 to 5 · 30 s left"));
  EXPECT_THAT(drawn(puppet.session), HasSubstr("1 post at -3 0.5"));
  puppet.pass(std::chrono::milliseconds(38));
  puppet.hear({script.snapshot(0), Script::standing(v1::PHASE_RUNNING), Script::pong(0)});
  EXPECT_THAT(drawn(puppet.session), HasSubstr("round trip 38 ms"));
  puppet.hear({Script::standing(v1::PHASE_PAUSED)});
  EXPECT_THAT(drawn(puppet.session), HasSubstr("paused"));
  puppet.drop();
  EXPECT_THAT(drawn(puppet.session), HasSubstr("reconnecting"));
}

TEST(Picture, NewsThatIsWiderThanTheWindowGoesOnBelow) {
  FakeNetwork network(served_scenario("quiet"));
  sample::Picture picture;
  picture.add({sample::Tone::bad, "column base.hp: ours 101, the server's 100"});
  EXPECT_THAT(picture.draw(*network.join().session, {30, 24}),
              ::testing::Contains(HasSubstr("server's 100")));
}

TEST(Picture, ItFitsAnyWindow) {
  FakeNetwork network(scenario_at("tests/bench/skirmish.toml"));
  const FakeClient& watcher = network.join();
  for (const sample::Size size : {sample::Size{1, 1}, {3, 2}, {10, 60}, {160, 4}}) {
    EXPECT_EQ(sample::Picture().draw(*watcher.session, size).size(), size.rows);
  }
}

}  // namespace
}  // namespace phalanx::testing

#include "phalanx/client/seats.hpp"

#include <gmock/gmock.h>

#include <array>

#include "client/script.hpp"
#include "phalanx/client/game.hpp"
#include "phalanx/phalanx.h"
#include "support/fake_network.hpp"

namespace phalanx::testing {
namespace {

using sim::CommandKind;
using sim::SeatId;
using sim::UnitId;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

content::Scenario allies() { return scenario_at("tests/client/allies.toml"); }

/// Seat 2 of team 1, which the backend calls Ana, in a match whose mode is "cup".
v1::ServerMessage welcome_to_seat_2(const Script& script) {
  v1::ServerMessage message = script.welcome();
  v1::Welcome& welcome = *message.mutable_welcome();
  welcome.set_seat(2);
  welcome.set_max_say_bytes(4);
  welcome.set_max_group_units(2);
  const auto add_text = [](v1::Meta& meta, const char* key, const char* text) {
    meta.set_key(key);
    meta.set_text(text);
  };
  add_text(*welcome.add_meta(), "mode", "cup");
  for (std::int32_t number = 1; number <= 3; ++number) {
    v1::SeatInfo& seat = *welcome.add_seats();
    seat.set_number(number);
    seat.set_team(number == 3 ? 2 : 1);
    seat.set_computer(number == 3);
  }
  add_text(*welcome.mutable_seats(1)->add_meta(), "name", "Ana");
  return message;
}

Script short_allies() {
  content::Scenario scenario = allies();
  scenario.setup.last_tick = {5};
  return Script(std::move(scenario));
}

std::vector<std::int32_t> seats_with_the_turn(const sim::State& state) {
  std::vector<std::int32_t> numbers;
  for (const client::Seat& seat : client::seats_in(state)) {
    if (client::is_turn_of(state, seat.id)) numbers.push_back(number(seat.id));
  }
  return numbers;
}

TEST(Seats, AClientRejoinsTheSeatThatItsTeamGotIt) {
  const Script script = short_allies();
  Puppet puppet({.team = sim::Team{1}});
  puppet.accept({welcome_to_seat_2(script), script.snapshot(0)});
  EXPECT_EQ(puppet.said(v1::ClientMessage::kHello).at(0).hello().team(), 1);
  EXPECT_EQ(std::pair(puppet.status().team, puppet.status().seat), std::pair(sim::Team{1}, SeatId{2}));
  puppet.drop();
  v1::ServerMessage other_seat = welcome_to_seat_2(script);
  other_seat.mutable_welcome()->set_seat(1);
  puppet.accept({other_seat});
  EXPECT_EQ(puppet.said(v1::ClientMessage::kHello).at(0).hello().seat_number(), 2);
  EXPECT_EQ(puppet.notices.ending(), "history_changed");
}

TEST(Seats, AnAllysCommandWithTheSameSequenceIsNotTakenForOurs) {
  const Script script = short_allies();
  Puppet puppet;
  puppet.accept({welcome_to_seat_2(script), script.snapshot(0)});
  ASSERT_TRUE(puppet.session.send({.kind = CommandKind::stop, .unit = UnitId{2}}));
  puppet.hear({script.tick(1, {1})});
  EXPECT_THAT(puppet.notices.all<client::Fate>(), IsEmpty());
  v1::ServerMessage ours = script.tick(2, {1});
  ours.mutable_tick()->mutable_commands(0)->mutable_command()->set_sender(2);
  puppet.hear({ours});
  EXPECT_EQ(puppet.notices.all<client::Fate>().at(0).tick.count, 2);
}

TEST(Seats, TheSeatsAndTheirMetaAreKnownWhileDeployingAndAReadySeatIsAnAnswer) {
  const Script script = short_allies();
  Puppet puppet;
  puppet.accept({welcome_to_seat_2(script), Script::deployment()});
  EXPECT_EQ(puppet.session.meta().find("mode")->text, "cup");
  EXPECT_EQ(puppet.session.seats().at(2).player, sim::Player::computer);
  ASSERT_TRUE(puppet.session.ready());
  puppet.drop();
  v1::ServerMessage deployment = Script::deployment();
  deployment.mutable_deployment()->add_ready_seats(2);
  puppet.accept({welcome_to_seat_2(script), deployment});
  EXPECT_TRUE(puppet.notices.all<client::Deploying>().back().is_answer);
  EXPECT_THAT(puppet.session.deployment()->ready_seats, ElementsAre(SeatId{2}));
  puppet.hear({script.snapshot(0)});
  EXPECT_EQ(puppet.session.seats().at(1).meta.find("name")->text, "Ana");
}

TEST(Seats, WhatTheServerWouldNotTakeIsRefusedAtOnceAndNothingIsSaidLate) {
  const Script script = short_allies();
  Puppet puppet;
  puppet.accept({welcome_to_seat_2(script), script.snapshot(0)});
  EXPECT_THAT(puppet.session.say("12345").error().message, HasSubstr("at most 4 bytes"));
  EXPECT_THAT(puppet.session.send({.units = {UnitId{1}, UnitId{2}, UnitId{3}}}).error().message,
              HasSubstr("at most 2 units"));
  EXPECT_TRUE(puppet.session.say("1234"));
  puppet.drop();
  EXPECT_FALSE(puppet.session.say("late"));
  puppet.accept({welcome_to_seat_2(script), script.snapshot(0)});
  EXPECT_THAT(puppet.said(v1::ClientMessage::kSay), IsEmpty());
}

TEST(Seats, ATeamsTurnIsEachSeatsUntilThatSeatEndsIt) {
  const Script script(scenario_at("tests/client/shared-turn.toml"));
  EXPECT_THAT(seats_with_the_turn(script.state(1)), ElementsAre(1, 2));
  EXPECT_THAT(seats_with_the_turn(script.state(2)), ElementsAre(2));
  EXPECT_THAT(seats_with_the_turn(script.state(4)), ElementsAre(4));
  EXPECT_THAT(seats_with_the_turn(script.state(20)), IsEmpty());
  EXPECT_EQ(client::turns_ended(script.state(4), UnitId{2}), 1);
  EXPECT_EQ(client::turns_ended(script.state(4), UnitId{3}), 0);
}

TEST(Seats, ByInitiativeTheTurnAndItsClockAreOneUnits) {
  const content::Scenario scenario = scenario_at("tests/client/initiative.toml");
  sim::Battle battle(scenario.rules, scenario.setup);
  EXPECT_THAT(seats_with_the_turn(battle.state()), ElementsAre(1));
  battle.step(std::array{sim::Command{.kind = CommandKind::end_turn, .sender = sim::Team{1}}});
  EXPECT_THAT(seats_with_the_turn(battle.state()), ElementsAre(2));
  EXPECT_EQ(client::active_unit(battle.state()), UnitId{2});
  EXPECT_EQ(client::turns_ended(battle.state(), UnitId{1}), 1);
  EXPECT_EQ(client::turns_ended(battle.state(), UnitId{2}), 0);
}

TEST(Seats, AStateFromBeforeThereWereSeatsHasOneForEachTeam) {
  const Script script(served_scenario("turns"));
  sim::State state;
  for (const char* name : {"clock", "teams", "roster", "units"})
    state.tables.push_back(*script.state(0).find(name));
  client::Frame frame;
  frame.assign({0}, state);
  EXPECT_EQ(frame.find(UnitId{2})->seat, SeatId{2});
  EXPECT_EQ(client::seats_in(state).at(1).team, sim::Team{2});
  EXPECT_THAT(seats_with_the_turn(state), ElementsAre(1));
  EXPECT_THAT(frame.orders_of(UnitId{1}), IsEmpty());
  EXPECT_THAT(seats_with_the_turn({}), IsEmpty());
}

TEST(Seats, AlliesCommandTheirOwnGroupsAndQueuesInEitherMode) {
  FakeNetwork network(allies(), {.wait_for_clients = 2});
  const FakeClient& second = network.join({.mode = client::Mode::lockstep, .seat = SeatId{2}});
  const FakeClient& first = network.join();
  network.tick();
  EXPECT_EQ(first.status().seat, SeatId{1});
  const std::vector<UnitId> group = client::units_of(second.session->state(), SeatId{2});
  EXPECT_THAT(group, ElementsAre(UnitId{2}, UnitId{3}));
  EXPECT_EQ(client::owner_of(second.session->state(), UnitId{4}), SeatId::none);
  ASSERT_TRUE(first.session->send({.kind = CommandKind::stop, .units = group}));
  ASSERT_TRUE(
      second.session->send({.kind = CommandKind::attack_move, .point = {{9000}, {0}}, .units = group}));
  ASSERT_TRUE(second.session->send(
      {.kind = CommandKind::move, .unit = UnitId{2}, .point = {{1000}, {-2000}}, .queue = true}));
  network.tick(3);
  EXPECT_EQ(first.notices.all<client::Fate>().at(0).verdict, "not_your_unit");
  EXPECT_EQ(second.notices.all<client::Fate>().at(1).verdict, "done");
  const std::vector<client::QueuedOrder> orders = client::orders_of(first.session->state(), UnitId{2});
  ASSERT_EQ(orders.size(), 2);
  EXPECT_EQ(std::pair(orders[0].kind, orders[0].stage),
            std::pair(CommandKind::attack_move, sim::OrderStage::walking));
  EXPECT_EQ(orders[1], (client::QueuedOrder{.point = {{1000}, {-2000}}}));
  EXPECT_EQ(second.status().desyncs, 0);
}

TEST(Seats, WhatIsSaidToTheTeamReachesItAndNoSpectator) {
  FakeNetwork network(allies(), {.wait_for_clients = 2});
  const FakeClient& first = network.join();
  const FakeClient& second = network.join();
  const FakeClient& spectator = network.join({.spectate = true});
  const std::string bytes("a\0\xff", 3);
  ASSERT_TRUE(second.session->say(bytes));
  ASSERT_TRUE(second.session->say("gg", true));
  EXPECT_FALSE(spectator.session->say("boo"));
  network.tick(2);
  EXPECT_EQ(first.notices.all<client::Said>().at(0).payload, bytes);
  EXPECT_EQ(first.notices.all<client::Said>().at(0).seat, SeatId{2});
  EXPECT_EQ(spectator.notices.all<client::Said>().at(0).payload, "gg");
  for (int i = 0; i < 100; ++i) ASSERT_TRUE(second.session->say("spam"));
  network.tick(2);
  EXPECT_EQ(second.notices.all<client::Said>().back().refusal, "saying_too_much");
}

class CSeat : public ::testing::Test {
 public:
  CSeat() {
    phx_poll(handle.get());
    EXPECT_EQ(phx_take_request(handle.get()), PHX_CONNECT);
    phx_connected(handle.get());
  }

  /// Gives the last event of that kind.
  [[nodiscard]] const phx_event* hear(const ServerMessages& messages, std::int32_t kind) const {
    const std::string bytes = stream_of(messages);
    phx_receive(handle.get(), reinterpret_cast<const std::uint8_t*>(bytes.data()),
                static_cast<int>(bytes.size()));
    for (std::int32_t i = phx_poll(handle.get()) - 1; i >= 0; --i) {
      if (phx_get_event(handle.get(), i)->kind == kind) return phx_get_event(handle.get(), i);
    }
    return nullptr;
  }

  [[nodiscard]] v1::ClientMessage last_written() const {
    const std::uint8_t* bytes = nullptr;
    const std::int32_t count = phx_take_output(handle.get(), &bytes);
    proto::FrameReader frames;
    frames.feed(std::string(bytes, bytes + count));
    v1::ClientMessage message;
    for (std::optional<std::string_view> frame = *frames.next(); frame; frame = *frames.next())
      EXPECT_TRUE(message.ParseFromString(std::string(*frame)));
    return message;
  }

  const phx_options options{.size = sizeof(phx_options), .seat = 2};
  const std::unique_ptr<phx_client, decltype(&phx_close)> handle{phx_open(&options), phx_close};
};

TEST_F(CSeat, SeatsOwnersAndMetaAreRead) {
  const Script script = short_allies();
  EXPECT_EQ(last_written().hello().seat_number(), 2);
  v1::ServerMessage deployment = Script::deployment();
  deployment.mutable_deployment()->add_ready_seats(3);
  deployment.mutable_deployment()->add_allied_units()->set_unit(4);
  ASSERT_NE(hear({welcome_to_seat_2(script), deployment}, PHX_EVENT_DEPLOYMENT), nullptr);
  const phx_deployment& seen = *phx_get_deployment(handle.get());
  EXPECT_THAT(std::vector(seen.ready_seats, seen.ready_seats + seen.ready_seat_count), ElementsAre(3));
  EXPECT_EQ(std::tuple(seen.unit_count, seen.allied_unit_count, seen.allied_units[0].unit),
            std::tuple(1, 1, 4));
  ASSERT_NE(hear({script.snapshot(0)}, PHX_EVENT_JOINED), nullptr);
  std::array<phx_seat, 3> seats{};
  EXPECT_EQ(phx_read_seats(handle.get(), seats.data(), 3), 3);
  EXPECT_EQ(std::tuple(seats[2].number, seats[2].team, seats[2].player), std::tuple(3, 2, PHX_COMPUTER));
  EXPECT_STREQ(phx_seat_meta(handle.get(), 2, "name"), "Ana");
  EXPECT_EQ(phx_seat_meta(handle.get(), 9, "name"), nullptr);
  EXPECT_STREQ(phx_match_meta(handle.get(), "mode"), "cup");
  EXPECT_EQ(phx_get_status(handle.get())->seat, 2);
  EXPECT_EQ(phx_read_owner(handle.get(), PHX_CURRENT, 3), 2);
  EXPECT_EQ(phx_read_owner(handle.get(), PHX_CURRENT, 4), 0);
}

TEST_F(CSeat, GroupsQueuesAndAnyBytesGoBothWays) {
  const Script script = short_allies();
  ASSERT_NE(hear({welcome_to_seat_2(script), script.snapshot(0)}, PHX_EVENT_JOINED), nullptr);
  const phx_command command{.kind = PHX_ATTACK_MOVE, .x = 9000};
  const std::array units{2, 3};
  EXPECT_EQ(phx_send_group(handle.get(), &command, nullptr, 1, 0), 0U);
  EXPECT_EQ(phx_send_group(handle.get(), &command, units.data(), 2, 2), 0U);
  EXPECT_EQ(phx_send_group(handle.get(), &command, units.data(), 2, PHX_QUEUE), 1U);
  EXPECT_EQ(proto::from_proto(last_written().command().command()),
            (sim::Command{.kind = CommandKind::attack_move,
                          .point = {{9000}, {0}},
                          .units = {UnitId{2}, UnitId{3}},
                          .queue = true}));

  const std::array<std::uint8_t, 3> bytes{1, 0, 255};
  EXPECT_EQ(phx_say(handle.get(), bytes.data(), 3, 1), 0);
  const v1::Say say = last_written().say();
  v1::ServerMessage said;
  said.mutable_said()->set_seat(2);
  said.mutable_said()->set_payload(say.payload());
  said.mutable_said()->set_to_all(say.to_all());
  const phx_event* event = hear({said}, PHX_EVENT_SAID);
  ASSERT_NE(event, nullptr);
  EXPECT_EQ(std::tuple(event->seat, event->subject, std::string(event->text, event->amount)),
            std::tuple(2, 1, std::string(bytes.begin(), bytes.end())));
}

TEST_F(CSeat, ASeatThatEndsItsTurnIsAnEvent) {
  const Script script(scenario_at("tests/client/shared-turn.toml"));
  EXPECT_EQ(hear({script.welcome(), script.snapshot(1)}, PHX_EVENT_SEAT), nullptr);
  EXPECT_EQ(phx_is_turn_of(handle.get(), PHX_CURRENT, 1), 1);
  const phx_event* event = hear({script.tick(2)}, PHX_EVENT_SEAT);
  ASSERT_NE(event, nullptr);
  EXPECT_EQ(event->seat, 1);
  EXPECT_EQ(phx_is_turn_of(handle.get(), PHX_CURRENT, 1), 0);
}

}  // namespace
}  // namespace phalanx::testing

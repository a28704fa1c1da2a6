#include "phalanx/sim/tables.hpp"
#include "server/seat_support.hpp"

namespace phalanx::testing {
namespace {

sim::Command group_move(const std::vector<std::int32_t>& members) {
  sim::Command command{.kind = sim::CommandKind::move, .point = {{-40'000}, {}}};
  for (const std::int32_t id : members) command.units.push_back(sim::UnitId{id});
  return command;
}

std::vector<v1::Verdict> last_verdicts(const FakeClient& fake) {
  std::vector<v1::Verdict> verdicts;
  const Said last = last_heard(fake, Said::kTick);
  for (const v1::JudgedCommand& judged : last.tick().commands()) verdicts.push_back(judged.verdict());
  return verdicts;
}

v1::Reason last_command_refusal(const FakeClient& fake) {
  return last_heard(fake, Said::kAcknowledgement).acknowledgement().refusal();
}

TEST(SeatOrders, NoSeatCanMoveAnothersUnitAloneOrInAGroupWhateverItClaimsToBe) {
  TwoAgainstTwo match;
  const FakeClient& lockstep = match.network.join({.spectate = true, .mode = client::Mode::lockstep});
  const auto units_on_the_move = [&] {
    const auto orders = lockstep.session->state().column("units", "order");
    std::vector<std::size_t> ids;
    for (std::size_t row = 0; row < orders.size(); ++row) {
      if (orders[row] == number(sim::Order::move)) ids.push_back(row + 1);
    }
    return ids;
  };
  std::uint64_t sequence = 0;
  for (const std::int32_t other : {1, 3, 5}) {
    sim::Command alone = group_move({});
    alone.unit = sim::UnitId{other};
    alone.sender = sim::Team{1};
    alone.seat = sim::SeatId{1};
    for (const sim::Command& command : {alone, group_move({2, other})})
      match.network.say(match.seat(2), request(++sequence, command));
  }
  match.network.tick();
  EXPECT_EQ(last_verdicts(match.seat(2)), std::vector(6, v1::VERDICT_NOT_YOUR_UNIT));
  EXPECT_THAT(units_on_the_move(), IsEmpty());

  match.network.say(match.seat(1), request(1, group_move({1, 6})));
  match.network.tick();
  EXPECT_THAT(units_on_the_move(), ElementsAre(1, 6));
  EXPECT_EQ(match.network.counts.desyncs, 0);
}

TEST(SeatOrders, AQueuedAttackMoveOfAGroupReachesTheBattleWholeThroughARestart) {
  TwoAgainstTwo match;
  const sim::Command order{.kind = sim::CommandKind::attack_move,
                           .sender = sim::Team{2},
                           .point = {{30'000}, {5000}},
                           .seat = sim::SeatId{4},
                           .units = {sim::UnitId{4}},
                           .queue = true};
  sim::Command padded = order;
  padded.subject = 7;
  padded.target = sim::UnitId{1};
  match.network.say(match.seat(4), request(1, padded));
  match.network.restart();
  EXPECT_EQ(welcome_of(match.connect(4)).last_sequence(), 1);
  EXPECT_EQ(welcome_of(match.connect(3)).last_sequence(), 0);
  control(match.network, server::Control::end);
  proto::MemorySource recording(match.network.disk.bytes);
  proto::Playback playback(recording);
  ASSERT_TRUE(playback.seek({1}));
  EXPECT_THAT(playback.commands(), ElementsAre(proto::RecordedCommand{order, {4, 1}, sim::Verdict::done}));
}

TEST(SeatOrders, AlliesHaveTheirOwnLimitsOnCommands) {
  TwoAgainstTwo match({}, {.max_commands_per_tick = 1});
  match.network.say(match.seat(1), request(1, stop_unit(1)) + request(2, stop_unit(6)));
  match.network.say(match.seat(2), request(1, stop_unit(2)));
  EXPECT_EQ(last_command_refusal(match.seat(1)), v1::REASON_TOO_MANY_COMMANDS);
  EXPECT_EQ(match.network.counts.commands, 2);
}

TEST(SeatOrders, TheLargestGroupFitsAFrameWithAnyIdsAndOneMoreIsRefused) {
  for (const std::size_t frame_bytes : {patient_limits.max_client_frame_bytes, std::size_t{1256}}) {
    TwoAgainstTwo match({}, {.max_client_frame_bytes = frame_bytes, .command_burst = 100'000});
    const std::uint32_t most = welcome_of(match.seat(1)).max_group_units();
    EXPECT_EQ(most, frame_bytes == 1256 ? 200 : 50'000);
    match.network.say(match.seat(1), request(1, group_move(std::vector(most, 2'000'000'000))));
    EXPECT_EQ(match.network.counts.commands, 1);
    match.network.say(match.seat(1), request(2, group_move(std::vector(most + 1, 1))));
    EXPECT_EQ(last_command_refusal(match.seat(1)), v1::REASON_TOO_LARGE);
    EXPECT_FALSE(match.seat(1).is_closed);
  }
}

TEST(SeatOrders, GroupsAreRationedByTheSeatsOwnArmyAndNeverHoldUpASingleOrder) {
  TwoAgainstTwo match({}, {.command_burst = 84});
  FakeClient& player = match.seat(1);
  // Its two units add 16 to the burst, and it earns 3 back on each tick.
  match.network.say(player, request(1, group_move(std::vector(101, 1))));
  EXPECT_EQ(match.network.counts.commands, 0);
  match.network.say(player, request(2, group_move(std::vector(100, 1))) + request(3, stop_unit(1)));
  EXPECT_EQ(match.network.counts.commands, 2);
  match.network.tick(2);
  match.network.say(player, request(4, group_move(std::vector(7, 1))));
  EXPECT_EQ(last_command_refusal(player), v1::REASON_TOO_MANY_COMMANDS);
  match.network.say(player, request(5, group_move(std::vector(6, 1))));
  EXPECT_EQ(match.network.counts.commands, 3);
}

TEST(SeatOrders, APlayerCannotHandItsSeatOrAnothersToTheComputer) {
  TwoAgainstTwo match;
  for (const sim::CommandKind kind : {sim::CommandKind::stand_in, sim::CommandKind::hand_back})
    match.network.say(match.seat(1), request(1, {.kind = kind, .subject = 3}));
  EXPECT_THAT(match.network.counts.refusals, ElementsAre("command_not_allowed", "command_not_allowed"));
}

TEST(SeatOrders, TheTurnTimeEndsATeamsTurnThatOneAllyHoldsUp) {
  const content::Scenario scenario = served_scenario("allies-turns");
  FakeNetwork network(scenario, {.wait_for_clients = 1, .turn_time = 2s}, patient_limits);
  const FakeClient& watching = network.join({.spectate = true, .mode = client::Mode::lockstep});
  network.connect(hello_in(1) + request(1, {.kind = sim::CommandKind::end_turn}));
  const auto team_in_turn = [&] { return watching.session->state().column("clock", "active_team")[0]; };
  network.tick(59);
  EXPECT_EQ(team_in_turn(), 1);
  network.tick();
  EXPECT_EQ(team_in_turn(), 2);
}

TEST(SeatOrders, TheTurnTimeNeverCutsTheComputersTurnShort) {
  const content::Scenario scenario = with_computers(served_scenario("allies-turns"), {1, 2, 3});
  FakeNetwork network(scenario, {.turn_time = 1ms});
  network.run_to_end();
  EXPECT_EQ(result_of(network).hash, played_offline(scenario).hash());
}

}  // namespace
}  // namespace phalanx::testing

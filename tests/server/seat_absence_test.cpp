#include "server/seat_support.hpp"

namespace phalanx::testing {
namespace {

using sim::Player;

/// Lists each `stand_in` and `hand_back` that a recording has run, such as "stand_in 2".
std::vector<std::string> handovers_in(const std::string& bytes) {
  proto::MemorySource recording(bytes);
  proto::Playback playback(recording);
  std::vector<std::string> handovers;
  while (playback.step()) {
    for (const proto::RecordedCommand& recorded : playback.commands()) {
      const sim::Command& command = recorded.command;
      if (command.kind != sim::CommandKind::stand_in && command.kind != sim::CommandKind::hand_back) continue;
      handovers.push_back(std::string(sim::command_kind_names.at(sim::index(command.kind))) + " " +
                          std::to_string(command.subject));
    }
  }
  return handovers;
}

TEST(SeatConcession, ATeamGivesUpOnlyWhenAllItsSeatsHaveAlsoAcrossARestart) {
  TwoAgainstTwo match;
  match.network.say(match.seat(3), surrender());
  match.network.tick(2);
  match.network.restart();
  match.network.say(match.connect(3), request(1, stop_unit(3)));
  match.network.say(match.connect(4), request(1, stop_unit(4)));
  EXPECT_THAT(match.network.counts.refusals, ElementsAre("not_playing"));
  EXPECT_FALSE(match.network.result);
  match.network.say(match.seat(4), surrender());
  const server::MatchResult result = result_of(match.network);
  EXPECT_EQ(result.winner, sim::Team{1});
  EXPECT_EQ(result.seats.at(1), (server::SeatStatus{sim::SeatId{2}, sim::Team{1}}));
  EXPECT_EQ(result.seats.at(2).conceded, EndReason::surrender);
  EXPECT_EQ(result.units.at(3).seat, sim::SeatId{4});
  EXPECT_EQ(result.units.at(4).seat, sim::SeatId::none);
  EXPECT_EQ(proved_ending(match.network), "surrender");
}

TEST(SeatConcession, OneAllyForfeitsAloneAndSoDoesOneWhoNeverCame) {
  FakeNetwork network(served_scenario("allies"), {.wait_for_clients = 3, .abandon_after = 2s},
                      patient_limits);
  network.connect(hello_in(1));
  FakeClient& third = network.connect(hello_in(3));
  network.hang_up(network.connect(hello_in(4)));
  network.pass(3s);
  const std::vector<server::SeatStatus> seats = network.match().view().seats;
  EXPECT_EQ(seats.at(1).conceded, EndReason::abandoned);
  EXPECT_EQ(seats.at(3).conceded, EndReason::abandoned);
  EXPECT_FALSE(network.result);
  network.say(third, surrender());
  EXPECT_EQ(result_of(network).winner, sim::Team{1});
}

TEST(SeatConcession, TheLastHumanToLeaveLosesToTheComputerEvenWithAComputerForAnAlly) {
  FakeNetwork network(with_computers(served_scenario("allies"), {2, 3, 4}), {.abandon_after = 2s});
  network.hang_up(network.connect(hello_in(1)));
  network.pass(2s);
  EXPECT_EQ(result_of(network).winner, sim::Team{2});
  EXPECT_EQ(proved_ending(network), "abandoned");
}

TEST(SeatConcession, AComputerFightsOnForItsTeamWhileAnyHumanStillPlays) {
  FakeNetwork network(with_computers(served_scenario("allies"), {2, 4}), {});
  FakeClient& third = network.connect(hello_in(3));
  network.connect(hello_in(1) + surrender());
  network.tick(5);
  EXPECT_FALSE(network.result);
  network.say(third, surrender());
  EXPECT_EQ(result_of(network).winner, sim::Team::none);
}

TEST(SeatConcession, WildBeastsDoNotKeepAMatchGoingAndReinforcementsCountAsAnArmy) {
  FakeNetwork network(served_scenario("beasts"), {});
  FakeClient& first = network.connect(hello_in(1));
  network.connect(hello_in(2));
  network.tick(2);
  network.say(first, surrender());
  EXPECT_EQ(result_of(network).winner, sim::Team{2});
}

TEST(StandIn, TheComputerTakesAnEmptySeatAfterItsTimeAndHandsItBackBeforeThePlayersOrders) {
  TwoAgainstTwo match({.stand_in_after = 2s});
  match.network.hang_up(match.seat(2));
  match.network.pass(2s - 1ms);
  EXPECT_EQ(players_of(match.network).at(1), Player::human);
  match.network.pass(35ms);
  EXPECT_THAT(players_of(match.network),
              ElementsAre(Player::human, Player::stand_in, Player::human, Player::human));
  EXPECT_FALSE(welcome_of(match.connect(2)).seats(1).computer());
  match.network.say(match.seat(2), request(1, stop_unit(2)));
  match.network.tick();
  EXPECT_EQ(players_of(match.network).at(1), Player::human);
  const v1::Tick tick = last_heard(match.seat(2), Said::kTick).tick();
  ASSERT_EQ(tick.commands_size(), 2);
  for (const v1::JudgedCommand& judged : tick.commands()) EXPECT_EQ(judged.verdict(), v1::VERDICT_DONE);
  control(match.network, server::Control::end);
  EXPECT_THAT(handovers_in(match.network.disk.bytes), ElementsAre("stand_in 2", "hand_back 2"));
  proved_ending(match.network);
}

TEST(StandIn, ItsTickIsNotShownUntilItIsStoredAndARestartRunsItOnThatTick) {
  TwoAgainstTwo match({.stand_in_after = 100ms});
  FakeNetwork& network = match.network;
  network.hang_up(match.seat(2));
  network.disk.is_stalled = true;
  network.tick(5);
  EXPECT_EQ(last_tick_seen(match.seat(1)), 2);
  network.disk.is_stalled = false;
  network.settle();
  const v1::Tick seen = last_heard(match.seat(1), Said::kTick).tick();
  ASSERT_EQ(seen.tick(), 5);

  network.restart();
  EXPECT_EQ(players_of(network).at(1), Player::stand_in);
  network.say(match.connect(1), snapshot_request(5));
  EXPECT_EQ(last_heard(match.seat(1), Said::kSnapshot).snapshot().hash(), seen.hash());
  for (const std::int32_t seat : {2, 3, 4}) match.connect(seat);
  network.tick();
  control(network, server::Control::end);
  EXPECT_THAT(handovers_in(network.disk.bytes), ElementsAre("stand_in 2", "hand_back 2"));
}

TEST(StandIn, NoSeatForfeitsWhileAnAllyStaysAndThenTheTeamDoesTogether) {
  TwoAgainstTwo match({.abandon_after = 3s, .stand_in_after = 1s});
  match.network.hang_up(match.seat(2));
  match.network.pass(5s);
  EXPECT_FALSE(match.network.match().view().seats.at(1).conceded);
  match.network.hang_up(match.seat(1));
  match.network.pass(3s - 1ms);
  EXPECT_FALSE(match.network.result);
  match.network.pass(1ms);
  EXPECT_EQ(result_of(match.network).winner, sim::Team{2});
  EXPECT_EQ(result_of(match.network).seats.at(0),
            (server::SeatStatus{sim::SeatId{1}, sim::Team{1}, Player::stand_in, EndReason::abandoned}));
}

TEST(StandIn, WithoutThePolicyAnEmptySeatStaysItsPlayers) {
  TwoAgainstTwo match;
  match.network.hang_up(match.seat(2));
  match.network.pass(3s);
  EXPECT_EQ(players_of(match.network).at(1), Player::human);
}

}  // namespace
}  // namespace phalanx::testing

#pragma once

#include "phalanx/content/computer.hpp"
#include "server/match_support.hpp"

/// For tests of matches that have several seats to a team.
namespace phalanx::testing {

inline std::string hello_in(std::int32_t seat) {
  return hello_as(0, [&](v1::Hello& hello) { hello.set_seat_number(seat); });
}

inline content::Scenario with_computers(content::Scenario scenario,
                                        const std::vector<std::int32_t>& numbers) {
  for (const std::int32_t seat : numbers) {
    const std::array seats{sim::SeatId{seat}};
    sim::ensure(static_cast<bool>(content::give_to_computer(seats, scenario.setup, scenario.setup_document)),
                "the scenario has the seat");
  }
  return scenario;
}

inline v1::Welcome welcome_of(const FakeClient& fake) { return last_heard(fake, Said::kWelcome).welcome(); }

inline std::vector<sim::Player> players_of(FakeNetwork& network) {
  std::vector<sim::Player> players;
  for (const server::SeatStatus& seat : network.match().view().seats) players.push_back(seat.player);
  return players;
}

/// A match of the scenario "allies" with a player in each of its four seats.
struct TwoAgainstTwo {
  explicit TwoAgainstTwo(const server::MatchPolicy& policy = {},
                         const server::Limits& limits = patient_limits)
      : network(served_scenario("allies"), policy, limits) {
    for (const std::int32_t number : {1, 2, 3, 4}) connect(number);
  }

  FakeClient& connect(std::int32_t number) {
    return *(players.at(number - 1) = &network.connect(hello_in(number)));
  }
  [[nodiscard]] FakeClient& seat(std::int32_t number) const { return *players.at(number - 1); }

  FakeNetwork network;
  std::array<FakeClient*, 4> players{};
};

}  // namespace phalanx::testing

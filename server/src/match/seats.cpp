#include "match/seats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "phalanx/sim/limits.hpp"

namespace phalanx::server {

Seats::Seats(const sim::Battle& battle, std::uint32_t max_commands_per_tick)
    : max_commands_per_tick_(max_commands_per_tick) {
  const sim::TeamTable& teams = battle.tables().teams;
  for (sim::Row row = 0; row < teams.rows(); ++row) {
    if (teams.starting_units[row] > 0) seats_.try_emplace(teams.id[row]);
  }
}

std::variant<sim::Team, Refusal> Seats::choose(const Arrival& arrival, const Audience& audience) const {
  if (arrival.spectates) return sim::Team::none;
  if (!arrival.team) {
    for (const auto& [team, seat] : seats_) {
      if (!audience.is_taken(team)) return team;
    }
    return sim::Team::none;
  }
  const sim::Team team = *arrival.team;
  if (!seats_.contains(team)) {
    std::string why = fmt::format("there is no team {}; the teams are:", number(team));
    for (const auto& [other, seat] : seats_) why += fmt::format(" {}", number(other));
    return Refusal{v1::REASON_BAD_SEAT, why};
  }
  if (audience.is_taken(team)) {
    return Refusal{v1::REASON_SEAT_TAKEN, fmt::format("team {} already has a player", number(team))};
  }
  return team;
}

std::uint64_t Seats::last_sequence(sim::Team team) const {
  return team == sim::Team::none ? 0 : seats_.at(team).last_sequence;
}

std::optional<v1::Reason> Seats::objection(const sim::Command& command, std::uint64_t sequence) const {
  if (command.sender == sim::Team::none) return v1::REASON_NOT_A_PLAYER;
  if (index(command.kind) >= sim::command_kind_names.size() ||
      command.arguments.size() > sim::limits::max_command_arguments) {
    return v1::REASON_MALFORMED;
  }
  const Seat& seat = seats_.at(command.sender);
  if (sequence <= seat.last_sequence) return v1::REASON_STALE_SEQUENCE;
  if (seat.waiting_commands >= max_commands_per_tick_) return v1::REASON_TOO_MANY_COMMANDS;
  return std::nullopt;
}

void Seats::accept(sim::Command command, proto::CommandOrigin origin) {
  Seat& seat = seats_.at(command.sender);
  seat.last_sequence = origin.sequence;
  ++seat.waiting_commands;
  waiting_.commands.push_back(std::move(command));
  waiting_.origins.push_back(origin);
}

TickInput Seats::take_input(std::vector<sim::Command> scripted) {
  TickInput input{std::move(scripted), {}};
  input.origins.resize(input.commands.size());
  std::ranges::move(waiting_.commands, std::back_inserter(input.commands));
  std::ranges::copy(waiting_.origins, std::back_inserter(input.origins));
  waiting_ = {};
  for (auto& [team, seat] : seats_) seat.waiting_commands = 0;
  return input;
}

}  // namespace phalanx::server

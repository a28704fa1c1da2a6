#include "match/seats.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phalanx::server {
namespace {

bool may_forfeit(const Seat& seat) { return seat.has_had_player && !seat.client && !seat.has_conceded; }

bool knows_client(const Seat& seat, std::uint64_t client_id) {
  return client_id != 0 && seat.client_id == client_id;
}

bool has_living_unit(const sim::UnitTable& units, sim::Team team) {
  for (sim::Row row = 0; row < units.rows(); ++row) {
    if (units.team[row] == team) return true;
  }
  return false;
}

}  // namespace

Seats::Seats(const sim::Battle& battle) {
  const sim::TeamTable& teams = battle.tables().teams;
  for (sim::Row row = 0; row < teams.rows(); ++row) {
    if (teams.starting_units[row] > 0) seats_.try_emplace(teams.id[row]);
  }
}

std::vector<sim::Team> Seats::teams() const {
  std::vector<sim::Team> teams;
  teams.reserve(seats_.size());
  for (const auto& [team, seat] : seats_) teams.push_back(team);
  return teams;
}

sim::Team Seats::any_seat_for(std::uint64_t client_id) const {
  for (const auto& [team, seat] : seats_) {
    if (knows_client(seat, client_id)) return team;
  }
  for (const auto& [team, seat] : seats_) {
    if (!seat.client) return team;
  }
  return sim::Team::none;
}

std::variant<sim::Team, Refusal> Seats::choose(const Arrival& arrival) const {
  if (arrival.spectates) return sim::Team::none;
  if (!arrival.team) return any_seat_for(arrival.client_id);
  const sim::Team team = *arrival.team;
  const auto found = seats_.find(team);
  if (found == seats_.end()) {
    std::string why = fmt::format("there is no team {}; the teams are:", number(team));
    for (const auto& [other, seat] : seats_) why += fmt::format(" {}", number(other));
    return Refusal{v1::REASON_BAD_SEAT, why};
  }
  if (found->second.client && !arrival.is_vouched_for && !knows_client(found->second, arrival.client_id)) {
    return Refusal{v1::REASON_SEAT_TAKEN, fmt::format("team {} already has a player", number(team))};
  }
  return team;
}

bool Seats::are_filled() const {
  return std::ranges::all_of(
      seats_, [](const auto& entry) { return entry.second.client || entry.second.has_conceded; });
}

bool Seats::is_anyone_missed() const {
  return std::ranges::any_of(seats_, [](const auto& entry) { return entry.second.is_missed; });
}

std::optional<Time> Seats::last_cut_off_at() const {
  std::optional<Time> last;
  for (const auto& [team, seat] : seats_) last = std::max(last, seat.cut_off_at);
  return last;
}

std::optional<PlayTime> Seats::longest_empty_since() const {
  std::optional<PlayTime> earliest;
  for (const auto& [team, seat] : seats_) {
    if (may_forfeit(seat)) earliest = std::min(earliest.value_or(PlayTime::max()), seat.empty_since);
  }
  return earliest;
}

std::vector<sim::Team> Seats::empty_since(PlayTime time) const {
  std::vector<sim::Team> teams;
  for (const auto& [team, seat] : seats_) {
    if (may_forfeit(seat) && seat.empty_since <= time) teams.push_back(team);
  }
  return teams;
}

std::vector<sim::Team> Seats::contenders(const sim::UnitTable& units) const {
  std::vector<sim::Team> teams;
  for (const auto& [team, seat] : seats_) {
    if (!seat.has_conceded && has_living_unit(units, team)) teams.push_back(team);
  }
  return teams;
}

}  // namespace phalanx::server

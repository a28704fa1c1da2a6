#include "match/seats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace phalanx::server {
namespace {

bool may_forfeit(const Seat& seat) { return seat.has_had_player && !seat.client && !seat.has_conceded; }

bool knows_client(const Seat& seat, std::uint64_t rejoin_key) {
  return rejoin_key != 0 && seat.rejoin_key == rejoin_key;
}

}  // namespace

Seats::Seats(const Context& context, Journal& journal, const Lifecycle& lifecycle, const sim::Battle& battle)
    : context_(&context), journal_(&journal), lifecycle_(&lifecycle) {
  const sim::TeamTable& teams = battle.tables().teams;
  for (sim::Row row = 0; row < teams.rows(); ++row) {
    if (teams.starting_units[row] > 0) seats_.try_emplace(teams.id[row]);
  }
}

std::vector<sim::Team> Seats::teams() const {
  const auto teams = std::views::keys(seats_);
  return {teams.begin(), teams.end()};
}

sim::Team Seats::any_seat_for(std::uint64_t rejoin_key) const {
  for (const auto& [team, seat] : seats_) {
    if (knows_client(seat, rejoin_key)) return team;
  }
  for (const auto& [team, seat] : seats_) {
    if (!seat.client) return team;
  }
  return sim::Team::none;
}

std::variant<sim::Team, Rejection> Seats::choose(const Arrival& arrival) const {
  if (arrival.spectates) return sim::Team::none;
  if (!arrival.team) return any_seat_for(arrival.client_id);
  const sim::Team team = *arrival.team;
  const auto found = seats_.find(team);
  if (found == seats_.end()) {
    std::string why = fmt::format("there is no team {}; the teams are:", number(team));
    for (const auto& [other, seat] : seats_) why += fmt::format(" {}", number(other));
    return reject(v1::REASON_BAD_SEAT, why);
  }
  if (found->second.client && !arrival.is_vouched_for && !knows_client(found->second, arrival.client_id)) {
    return reject(v1::REASON_SEAT_TAKEN, fmt::format("team {} already has a player", number(team)));
  }
  return team;
}

void Seats::take(sim::Team team, ClientId client, std::uint64_t rejoin_key) {
  Seat& seat = seats_.at(team);
  seat.client = client;
  seat.rejoin_key = rejoin_key;
  seat.is_away_since_restart = false;
  seat.disconnected_at.reset();
  if (std::exchange(seat.has_had_player, true)) return;
  journal_->note_without_commit(make_note(&v1::MatchNote::set_seat_taken, number(team)));
}

void Seats::vacate(sim::Team team) {
  Seat& seat = seats_.at(team);
  seat.client.reset();
  seat.empty_since = lifecycle_->play_time();
  seat.disconnected_at = context_->now;
}

void Seats::concede(sim::Team team, EndReason reason) {
  seats_.at(team).has_conceded = true;
  seats_.at(team).is_away_since_restart = false;
  last_concession_ = reason;
}

bool Seats::are_filled() const {
  return std::ranges::all_of(
      seats_, [](const auto& entry) { return entry.second.client || entry.second.has_conceded; });
}

bool Seats::is_anyone_away_since_restart() const {
  return std::ranges::any_of(seats_, [](const auto& entry) { return entry.second.is_away_since_restart; });
}

std::optional<Time> Seats::last_disconnected_at() const {
  std::optional<Time> last;
  for (const auto& [team, seat] : seats_) last = std::max(last, seat.disconnected_at);
  return last;
}

std::optional<Time> Seats::next_forfeit_at(const MatchPolicy& policy) const {
  const PlayTime patience = clamp_wait(policy.abandon_after);
  std::optional<PlayTime> earliest;
  for (const auto& [team, seat] : seats_) {
    if (may_forfeit(seat)) earliest = std::min(earliest.value_or(PlayTime::max()), seat.empty_since);
  }
  if (!earliest || patience <= PlayTime::zero()) return std::nullopt;
  return lifecycle_->clock().when(std::max(*earliest, lifecycle_->started_at()) + patience);
}

std::vector<sim::Team> Seats::due_to_forfeit(const MatchPolicy& policy) const {
  const PlayTime too_long_ago = lifecycle_->play_time() - clamp_wait(policy.abandon_after);
  std::vector<sim::Team> teams;
  for (const auto& [team, seat] : seats_) {
    if (may_forfeit(seat) && seat.empty_since <= too_long_ago) teams.push_back(team);
  }
  return teams;
}

std::vector<sim::Team> Seats::contenders(const sim::UnitTable& units) const {
  const std::span<const sim::Cell> living = units.team.cells();
  std::vector<sim::Team> teams;
  for (const auto& [team, seat] : seats_) {
    if (!seat.has_conceded && std::ranges::find(living, number(team)) != living.end()) teams.push_back(team);
  }
  return teams;
}

std::string seat_name(sim::Team team) {
  return team == sim::Team::none ? "a spectator" : fmt::format("team {}", number(team));
}

}  // namespace phalanx::server

#include "match/seats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace phalanx::server {
namespace {

bool may_forfeit(const Seat& seat) { return seat.has_had_player && !seat.client && !seat.concedes_on; }

bool knows_client(const Seat& seat, std::uint64_t rejoin_key) {
  return rejoin_key != 0 && seat.rejoin_key == rejoin_key;
}

}  // namespace

Seats::Seats(const Context& context, Journal& journal, const Lifecycle& lifecycle,
             const Simulation& simulation)
    : context_(&context), journal_(&journal), lifecycle_(&lifecycle), simulation_(&simulation) {
  for (const sim::Cell team : simulation.column("teams", "id")) seats_.try_emplace(sim::Team{team});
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
  if (arrival.token_has_expired && arrival.token_id != found->second.token_id) return reject_expired_token();
  if (found->second.client && !arrival.is_vouched_for && !knows_client(found->second, arrival.client_id)) {
    return reject(v1::REASON_SEAT_TAKEN, fmt::format("team {} already has a player", number(team)));
  }
  return team;
}

void Seats::take(sim::Team team, ClientId client, const Arrival& arrival) {
  Seat& seat = seats_.at(team);
  seat.client = client;
  seat.rejoin_key = arrival.client_id;
  seat.is_away_since_restart = false;
  seat.disconnected_at.reset();
  if (std::exchange(seat.token_id, arrival.token_id) != arrival.token_id) {
    // The welcome waits for this, so a player who was let in is still known after a crash.
    v1::MatchNote note;
    note.mutable_seat_token()->set_seat(number(team));
    note.mutable_seat_token()->set_token_id(arrival.token_id);
    journal_->note(note);
  }
  if (std::exchange(seat.has_had_player, true)) return;
  journal_->note_without_commit(make_note(&v1::MatchNote::set_seat_taken, number(team)));
}

void Seats::vacate(sim::Team team) {
  Seat& seat = seats_.at(team);
  seat.client.reset();
  seat.empty_since = lifecycle_->play_time();
  seat.disconnected_at = context_->now;
}

void Seats::concede(const v1::ConcessionNote& note) {
  Seat& seat = seats_.at(sim::Team{note.team()});
  seat.concedes_on = sim::Tick{note.tick()};
  seat.is_away_since_restart = false;
  last_concession_ = from_wire(note.reason());
}

bool Seats::has_conceded_in_battle(sim::Team team) const {
  const auto conceded = simulation_->column("teams", "conceded");
  const auto row = static_cast<std::size_t>(std::distance(seats_.begin(), seats_.find(team)));
  return row < conceded.size() && conceded[row] != 0;
}

void Seats::add_concessions(std::vector<sim::Command>& commands) const {
  for (const auto& [team, seat] : seats_) {
    if (seat.concedes_on && *seat.concedes_on <= simulation_->tick() + 1 && !has_conceded_in_battle(team))
      commands.push_back({.kind = sim::CommandKind::concede, .subject = number(team)});
  }
}

bool Seats::are_filled() const {
  return std::ranges::all_of(
      seats_, [](const auto& entry) { return entry.second.client || entry.second.concedes_on; });
}

bool Seats::is_anyone_away_since_restart() const {
  return std::ranges::any_of(seats_, [](const auto& entry) { return entry.second.is_away_since_restart; });
}

std::optional<Time> Seats::last_disconnected_at() const {
  std::optional<Time> last;
  for (const auto& [team, seat] : seats_) last = std::max(last, seat.disconnected_at);
  return last;
}

std::optional<PlayTime> Seats::next_forfeit_counts_from() const {
  std::optional<PlayTime> earliest;
  for (const auto& [team, seat] : seats_) {
    if (may_forfeit(seat)) earliest = std::min(earliest.value_or(PlayTime::max()), seat.empty_since);
  }
  if (!earliest) return std::nullopt;
  PlayTime latest = *earliest;
  for (const sim::Team team : contenders()) {
    if (!may_forfeit(seats_.at(team))) return earliest;
    latest = std::max(latest, seats_.at(team).empty_since);
  }
  return latest;
}

std::optional<Time> Seats::next_forfeit_at(const MatchPolicy& policy) const {
  const PlayTime patience = clamp_wait(policy.abandon_after);
  const std::optional<PlayTime> since =
      patience > PlayTime::zero() ? next_forfeit_counts_from() : std::nullopt;
  if (!since) return std::nullopt;
  return lifecycle_->clock().when(std::max(*since, lifecycle_->started_at()) + patience);
}

std::vector<sim::Team> Seats::due_to_forfeit(const MatchPolicy& policy) const {
  const PlayTime too_long_ago = lifecycle_->play_time() - clamp_wait(policy.abandon_after);
  std::vector<sim::Team> teams;
  for (const auto& [team, seat] : seats_) {
    if (may_forfeit(seat) && seat.empty_since <= too_long_ago) teams.push_back(team);
  }
  return teams;
}

std::vector<sim::Team> Seats::contenders() const {
  const std::span<const sim::Cell> living = simulation_->column("units", "team");
  std::vector<sim::Team> left;
  for (const sim::Team team : teams()) {
    if (plays(team) && !has_conceded_in_battle(team) &&
        std::ranges::find(living, number(team)) != living.end())
      left.push_back(team);
  }
  return left;
}

std::string seat_name(sim::Team team) {
  return team == sim::Team::none ? "a spectator" : fmt::format("team {}", number(team));
}

}  // namespace phalanx::server

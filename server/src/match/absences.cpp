#include "match/absences.hpp"

#include <algorithm>

namespace phalanx::server {

PlayTime Absences::empty_since(const Seat& seat) const {
  return std::max(seat.empty_since, lifecycle_->started_at());
}

std::vector<sim::Command> Absences::due_handovers() const {
  std::vector<sim::Command> commands;
  const PlayTime patience = clamp_wait(policy_->stand_in_after);
  if (patience <= PlayTime::zero()) return commands;
  for (const Seat& seat : seats_->all()) {
    if (!seat.is_in_play()) continue;
    const bool is_stood_in_for = simulation_->player_of(seat.id) == sim::Player::stand_in;
    if (seat.client && is_stood_in_for) {
      commands.push_back({.kind = sim::CommandKind::hand_back, .subject = number(seat.id)});
    } else if (!seat.client && !is_stood_in_for && empty_since(seat) + patience <= lifecycle_->play_time()) {
      commands.push_back({.kind = sim::CommandKind::stand_in, .subject = number(seat.id)});
    }
  }
  return commands;
}

std::optional<PlayTime> Absences::forfeit_counts_from(const Seat& seat) const {
  if (!seat.lacks_player()) return std::nullopt;
  const bool has_stand_ins = policy_->stand_in_after.count() > 0;
  PlayTime since = empty_since(seat);
  bool team_has_had_player = false;
  for (const Seat& ally : seats_->all()) {
    if (ally.team != seat.team) continue;
    team_has_had_player = team_has_had_player || ally.has_had_player;
    if (!has_stand_ins || !ally.is_in_play()) continue;
    // A forfeit would take the stand-in from the allies who have stayed.
    if (ally.client) return std::nullopt;
    since = std::max(since, ally.empty_since);
  }
  return team_has_had_player ? std::optional(since) : std::nullopt;
}

std::optional<PlayTime> Absences::next_forfeit_counts_from() const {
  std::optional<PlayTime> earliest;
  for (const Seat& seat : seats_->all()) {
    if (const auto since = forfeit_counts_from(seat)) earliest = std::min(earliest.value_or(*since), *since);
  }
  if (!earliest) return std::nullopt;
  const std::vector<sim::Team> contenders = seats_->contenders();
  PlayTime latest = *earliest;
  for (const Seat& seat : seats_->all()) {
    if (!seat.is_in_play() || std::ranges::count(contenders, seat.team) == 0) continue;
    const std::optional<PlayTime> since = forfeit_counts_from(seat);
    if (!since) return earliest;
    latest = std::max(latest, *since);
  }
  return latest;
}

std::optional<Time> Absences::next_forfeit_at() const {
  const PlayTime patience = clamp_wait(policy_->abandon_after);
  const std::optional<PlayTime> since =
      patience > PlayTime::zero() ? next_forfeit_counts_from() : std::nullopt;
  return since ? std::optional(lifecycle_->clock().when(*since + patience)) : std::nullopt;
}

std::vector<sim::SeatId> Absences::due_to_forfeit() const {
  const PlayTime too_long_ago = lifecycle_->play_time() - clamp_wait(policy_->abandon_after);
  std::vector<sim::SeatId> due;
  for (const Seat& seat : seats_->all()) {
    if (forfeit_counts_from(seat).value_or(PlayTime::max()) <= too_long_ago) due.push_back(seat.id);
  }
  return due;
}

}  // namespace phalanx::server

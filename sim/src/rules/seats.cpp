#include <algorithm>
#include <set>

#include "rules/compilation.hpp"

namespace phalanx::sim {

std::vector<SeatSetup> read_seats(const Field& list) {
  std::vector<SeatSetup> seats;
  for (const Field& entry : list.list(limits::max_seats)) {
    Keys keys(entry, "a seat");
    const std::int32_t next = seats.empty() ? 1 : number(seats.back().id) + 1;
    const SeatSetup seat{
        .id = SeatId{keys.optional("number", "A higher number than the next, to leave a gap.")
                         .integer(next, limits::max_seats, next)},
        .team = Team{keys.required("team", "The team that it plays for.").integer(1, limits::max_teams, 1)},
        .player = keys.optional("player", "With `computer`, the computer plays it from start to end.")
                      .choice(std::span(player_names).first(2), Player::human)};
    if (number(seat.id) > limits::max_seats)
      keys.error("would be number " + std::to_string(next) + ", and the limit is " +
                 std::to_string(limits::max_seats));
    keys.reject_unknown();
    seats.push_back(seat);
  }
  return seats;
}

std::optional<SeatId> read_owner(const Field& field, Team team, std::span<const SeatSetup> seats) {
  if (!field) return std::nullopt;
  const SeatId owner{field.integer(0, limits::max_seats, 0)};
  if (owner == SeatId::none) return owner;
  const auto found = std::ranges::find(seats, owner, &SeatSetup::id);
  const std::string named = "is " + std::to_string(number(owner));
  if (seats.empty()) {
    if (number(owner) != number(team))
      field.error(named + ", but with no [[seat]] each team has one seat, which is numbered as the team");
  } else if (found == seats.end()) {
    field.error(named + ", and there is no such seat");
  } else if (found->team != team) {
    field.error(named + ", which is a seat of team " + std::to_string(number(found->team)) +
                " and not of team " + std::to_string(number(team)));
  }
  return owner;
}

void check_seats_have_teams(const Field& list, const Setup& setup) {
  if (list.diagnostics().errors() > 0) return;
  std::set<Team> teams;
  for (const Spawn& spawn : setup.spawns) teams.insert(spawn.team);
  for (auto seat = setup.seats.begin(); const Field& entry : list.list(limits::max_seats)) {
    if (const Team team = seat++->team; !teams.contains(team))
      entry.error("is for team " + std::to_string(number(team)) + ", which has no spawn");
  }
}

std::vector<SeatSetup> seats_of(const Setup& setup) {
  if (!setup.seats.empty()) return setup.seats;
  std::set<Team> teams;
  for (const Spawn& spawn : setup.spawns) teams.insert(spawn.team);
  std::vector<SeatSetup> seats;
  seats.reserve(teams.size());
  for (const Team team : teams) seats.push_back({SeatId{number(team)}, team});
  return seats;
}

SeatId owner_of(const Spawn& spawn, std::span<const SeatSetup> seats) {
  const auto first = std::ranges::find(seats, spawn.team, &SeatSetup::team);
  return spawn.seat.value_or(first != seats.end() ? first->id : SeatId::none);
}

}  // namespace phalanx::sim

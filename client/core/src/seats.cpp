#include "phalanx/client/seats.hpp"

#include <algorithm>
#include <optional>
#include <span>
#include <string_view>

#include "named_table.hpp"
#include "phalanx/sim/limits.hpp"

namespace phalanx::client {
namespace {

/// The battle does not wait for a prop that has no attack and no abilities.
bool can_act(const sim::State& state, sim::UnitId unit) {
  const NamedTable units(state, "units");
  return !is_flagged_prop(units.cell_of(number(unit), "flags").value_or(0)) ||
         units.cell_of(number(unit), "value.attack") != 0 ||
         NamedTable(state, "cooldowns").cell_of(number(unit), "ability").has_value();
}

}  // namespace

std::vector<Seat> seats_in(const sim::State& state) {
  const bool has_seats = state.find("seats") != nullptr;
  const NamedTable table(state, has_seats ? "seats" : "teams");
  std::vector<Seat> seats;
  for (sim::Row row = 0; row < table.rows() && std::ssize(seats) < sim::limits::max_seats; ++row) {
    const sim::Cell player = table.cell(row, "player");
    const bool is_known = player >= 0 && player < std::ssize(sim::player_names);
    seats.push_back({.id = sim::SeatId{table.cell(row, "id")},
                     .team = sim::Team{table.cell(row, has_seats ? "team" : "id")},
                     .player = is_known ? sim::Player{player} : sim::Player::computer,
                     .has_conceded = table.cell(row, "conceded") != 0,
                     .has_ended_turn = table.cell(row, "ended_turn") != 0});
  }
  return seats;
}

sim::SeatId owner_of(const sim::State& state, sim::UnitId unit) {
  if (const auto present = NamedTable(state, "units").cell_of(number(unit), owner_column(state)))
    return sim::SeatId{*present};
  return sim::SeatId{NamedTable(state, "roster").cell_of(number(unit), owner_column(state)).value_or(0)};
}

std::vector<sim::UnitId> units_of(const sim::State& state, sim::SeatId seat) {
  const std::span<const sim::Cell> ids = state.column("units", "id");
  const std::span<const sim::Cell> owners = state.column("units", owner_column(state));
  std::vector<sim::UnitId> units;
  for (std::size_t row = 0; row < std::min(ids.size(), owners.size()); ++row) {
    if (owners[row] == number(seat)) units.push_back(sim::UnitId{ids[row]});
  }
  return units;
}

sim::UnitId active_unit(const sim::State& state) { return sim::UnitId{read_clock(state, "active_unit")}; }

bool is_turn_of(const sim::State& state, sim::SeatId seat) {
  const sim::Team active_team{read_clock(state, "active_team")};
  if (active_team == sim::Team::none || read_clock(state, "ending") != 0) return false;
  const std::vector<Seat> seats = seats_in(state);
  const auto found = std::ranges::find(seats, seat, &Seat::id);
  if (found == seats.end() || found->team != active_team || found->has_conceded || found->has_ended_turn)
    return false;
  const sim::UnitId unit = active_unit(state);
  if (unit != sim::UnitId::none) return owner_of(state, unit) == seat && can_act(state, unit);
  return std::ranges::any_of(units_of(state, seat), [&](sim::UnitId each) { return can_act(state, each); });
}

std::int32_t turns_ended(const sim::State& state, sim::UnitId unit) {
  if (const auto own = NamedTable(state, "initiative").cell_of(number(unit), "turns_ended")) return *own;
  const sim::Cell team = NamedTable(state, "units").cell_of(number(unit), "team").value_or(0);
  return NamedTable(state, "teams").cell_of(team, "turns_ended").value_or(0);
}

}  // namespace phalanx::client

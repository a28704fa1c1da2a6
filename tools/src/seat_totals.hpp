#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "named_column.hpp"
#include "report_table.hpp"

namespace phalanx::tools {

/// The owners in `units` or `roster`. In a recording from before there were seats, each team is one seat.
inline NamedColumn owners_in(const sim::State& state, std::string_view table) {
  return {state, table, state.find("seats") != nullptr ? "seat" : "team"};
}

/// Says whether some seat is not numbered as its team, so that a team's number would not name it.
bool has_own_seat_numbers(const sim::State& state);

/// Each seat's `seat`, `team`, `player` and `conceded`.
Json seats_json(const sim::State& state);

/// Calls `add(team, seat, units, dealt)` for all units that have been in the battle, the forgotten too.
void for_each_born(const sim::State& state,
                   const std::function<void(sim::Cell, sim::Cell, std::int64_t, std::int64_t)>& add);

/// Each seat with its player, and what its units have come to. A team's units that are nobody's are seat 0.
ReportTable seat_totals(const sim::State& state);

}  // namespace phalanx::tools

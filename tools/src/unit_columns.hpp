#pragma once

#include <cstdint>
#include <numeric>

#include "named_column.hpp"
#include "phalanx/client/sight.hpp"
#include "phalanx/sim/event.hpp"
#include "phalanx/sim/tables.hpp"

namespace phalanx::tools {

/// The team that each living unit fights for. In a recording of an earlier release that is always its own.
inline NamedColumn sides_in(const sim::State& state) {
  return {state, "units", state.column("units", "allegiance").empty() ? "team" : "allegiance"};
}

/// `rows()` of the roster if it does not list the unit, where a `NamedColumn` reads 0.
inline std::size_t roster_row(const sim::State& state, sim::Cell unit) {
  const NamedColumn ids(state, "roster", "id");
  return ids.find(unit).value_or(ids.rows());
}

/// The highest id that has been given out, in a battle or in a team's view. The roster may have forgotten it.
inline std::int64_t last_unit_in(const sim::State& state) {
  if (client::view_team(state) != sim::Team::none) return NamedColumn(state, "viewers", "units_seen")[0];
  const std::span<const sim::Cell> places = state.column("teams", "places_taken");
  return std::accumulate(places.begin(), places.end(), std::int64_t{0});
}

/// `flags` is a cell of `units.flags`.
inline bool has_flag(sim::Cell flags, sim::UnitFlag flag) {
  return (static_cast<std::uint32_t>(flags) & bit(flag)) != 0;
}

/// Says whether the events of this state's battle tell the point at which a cast is aimed.
inline bool logs_aimed_points(const sim::State& state) { return state.find("zones") != nullptr; }

/// Says whether a team's view has left out the point that such an event would have.
inline bool hides_point(const sim::State& state, const sim::Event& event) {
  using enum sim::EventKind;
  if (event.kind == move) return client::view_team(state) != sim::Team::none;
  return (event.kind == cast || event.kind == cast_start || event.kind == channel) &&
         client::has_secrets(state, event.source);
}

}  // namespace phalanx::tools

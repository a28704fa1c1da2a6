#pragma once

#include <cstdint>

#include "named_column.hpp"
#include "phalanx/client/sight.hpp"
#include "phalanx/sim/event.hpp"
#include "phalanx/sim/tables.hpp"

namespace phalanx::tools {

/// The team that each living unit fights for. In a recording of an earlier release that is always its own.
inline NamedColumn sides_in(const sim::State& state) {
  return {state, "units", state.column("units", "allegiance").empty() ? "team" : "allegiance"};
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

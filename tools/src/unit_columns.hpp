#pragma once

#include <cstdint>

#include "named_column.hpp"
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

}  // namespace phalanx::tools

#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "phalanx/sim/diagnostics.hpp"
#include "phalanx/sim/document.hpp"
#include "phalanx/sim/fixed.hpp"
#include "phalanx/sim/ids.hpp"
#include "phalanx/sim/limits.hpp"

namespace phalanx::sim {

struct Rules;

/// A formation of units of one type.
struct Spawn {
  UnitTypeId type = UnitTypeId::none;
  Team team = Team::none;
  Point at;
  std::int32_t count = 1;
  std::int32_t columns = 1;
  Point spacing;
  Fixed jitter;
  std::vector<std::pair<AttributeId, Fixed>> overrides;
  /// On top of the type's own.
  std::vector<EffectId> passives;
  std::vector<ItemId> items;
  /// Worn from birth. An item that `items` lacks is carried as well.
  std::vector<ItemId> equipped;
};

/// How a battle begins.
struct Setup {
  std::uint64_t seed = 0;
  /// For teams 1, 2 and so on. A team past the end derives its seed from `seed`.
  std::vector<std::uint64_t> team_seeds;
  Tick last_tick;
  std::vector<Spawn> spawns;
};

/// Each team's facing, +1 or -1, by its number: along x toward its enemies as they start.
std::array<std::int32_t, limits::max_teams + 1> find_facings(const Setup& setup, const Rules& rules);

/// Where the `nth` unit of a spawn starts, before any jitter. With movement by cells it is a cell's centre.
Point starting_place(const Spawn& spawn, std::int32_t nth, std::int32_t facing, const Rules& rules);

/// Reads a table with the keys `seed`, `team_seeds`, `ticks` and `spawn`. The result can be started
/// only if neither this nor the rules had errors.
Setup read_setup(const Node& document, const Rules& rules, Diagnostics& diagnostics);

}  // namespace phalanx::sim

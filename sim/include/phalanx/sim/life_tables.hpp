#pragma once

#include "phalanx/sim/column.hpp"

namespace phalanx::sim {

// How long units stay, and what is left of them.

/// Has a row for each summon that has a lifetime and, if an action names the place "home", for every unit.
struct LifeTable : TypedTable {
  explicit LifeTable(State& state) : TypedTable(state, "lives", 1) {}

  Column<UnitId> unit = declare<UnitId>("unit");
  /// Where it was born.
  Column<Fixed> home_x = declare<Fixed>("home_x");
  Column<Fixed> home_y = declare<Fixed>("home_y");
  /// 1 if `ends_at` counts the unit's turns, and 0 if it is a tick.
  Column<std::int32_t> in_turns = declare<std::int32_t>("in_turns");
  Column<std::int32_t> ends_at = declare<std::int32_t>("ends_at");
};

/// The dead that can still be selected or raised, in rules that do either. `departed` has each as it last
/// stood, and it keeps its rows of `cooldowns`, `inventory`, `conduct` and `lives`.
struct CorpseTable : TypedTable {
  explicit CorpseTable(State& state) : TypedTable(state, "corpses", 1) {}

  Column<UnitId> unit = declare<UnitId>("unit");
  /// When it can no longer be selected: a tick, or for a `corpse_time` in turns its team's `turns_ended`.
  Column<std::int32_t> rots_at = declare<std::int32_t>("rots_at");
  /// The hp that it will rise with, or 0 if nothing has raised it. The next five go with this.
  Column<Fixed> hp = declare<Fixed>("hp");
  Column<UnitId> raised_by = declare<UnitId>("raised_by");
  /// 1 if `rises_at` counts the turns that its team has played, and 0 if it is a tick.
  Column<std::int32_t> in_turns = declare<std::int32_t>("in_turns");
  Column<std::int32_t> rises_at = declare<std::int32_t>("rises_at");
  Column<Fixed> x = declare<Fixed>("x");
  Column<Fixed> y = declare<Fixed>("y");
  /// What it keeps of its `units.flags` and, by initiative, of its own clock.
  Column<std::uint32_t> flags = declare<std::uint32_t>("flags");
  Column<std::int32_t> turns_ended = declare<std::int32_t>("turns_ended");

  [[nodiscard]] bool will_rise(Row row) const { return hp[row] > Fixed{}; }
};

/// The passives that each corpse had when it died, and rises with.
struct CorpsePassiveTable : TypedTable {
  explicit CorpsePassiveTable(State& state) : TypedTable(state, "corpse_passives", 2) {}

  Column<UnitId> unit = declare<UnitId>("unit");
  Column<std::int32_t> position = declare<std::int32_t>("position");
  Column<EffectId> effect = declare<EffectId>("effect");
  Column<std::int32_t> stacks = declare<std::int32_t>("stacks");
};

}  // namespace phalanx::sim

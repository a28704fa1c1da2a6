#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "phalanx/sim/fixed.hpp"
#include "phalanx/sim/ids.hpp"
#include "phalanx/sim/state.hpp"
#include "phalanx/sim/tables.hpp"

// Any state is safe to give. One from an earlier release has no props, summoners or corpses.

namespace phalanx::client {

/// When something happens: on a tick, or once a count of turns has reached `at`.
struct Due {
  std::int32_t at = sim::Tick::never().count;
  bool in_turns = false;

  [[nodiscard]] bool is_never() const { return at == sim::Tick::never().count; }
  friend bool operator==(Due, Due) = default;
};

/// What a unit is in itself, whatever form or side it has just now. Under fog an enemy has no summoner and no
/// end.
struct Life {
  sim::UnitTypeId own_type = sim::UnitTypeId::none;
  sim::Team own_team = sim::Team::none;
  sim::UnitId summoner = sim::UnitId::none;
  /// When a summon is dismissed. Turns are its `turns_ended`.
  Due ends;
};

/// Nothing unless the unit has been in the battle. It may be dead, until a long battle forgets it.
std::optional<Life> life_of(const sim::State& state, sim::UnitId unit);

/// A dead unit that an ability can still be cast on, or that is to rise. Under fog an enemy's has only the
/// first four fields.
struct Corpse {
  sim::UnitId unit = sim::UnitId::none;
  sim::UnitTypeId type = sim::UnitTypeId::none;
  sim::Team team = sim::Team::none;
  sim::Point at;
  /// When it can no longer be picked: a tick or, for a `corpse_time` in turns, a count of its team's turns.
  std::int32_t rots_at = 0;
  /// Turns are those that its team has played. The fields below mean nothing if it is never to rise.
  Due rises;
  sim::Point rises_where;
  sim::Fixed rises_with_hp;
  sim::UnitId raised_by = sim::UnitId::none;
};

/// By id.
std::vector<Corpse> corpses_in(const sim::State& state);

}  // namespace phalanx::client

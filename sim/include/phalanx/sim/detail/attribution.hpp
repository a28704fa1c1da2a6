#pragma once

#include <cstdint>

#include "phalanx/sim/event.hpp"
#include "phalanx/sim/table.hpp"

namespace phalanx::sim {

/// The engine behind a Context.
struct Combat;
struct FormulaScope;

/// An instance that is held, one that this tick is making or changing, or both.
struct InstanceRef {
  Row row = no_row;
  Row draft = no_row;
};

/// On whose behalf actions are queued. The engine fills it in.
struct Attribution {
  static constexpr std::int32_t new_root = -1;

  UnitId holder = UnitId::none;
  /// Who gets the credit for damage, healing and applications.
  UnitId credited = UnitId::none;
  Cause cause = Cause::none;
  /// The root that the actions are reactions to, or `new_root` if each is one itself.
  std::int32_t root = new_root;
  EffectId effect = EffectId::none;
  InstanceRef instance;
  /// During `apply`, the stacks that this application made, whatever others its wave brought.
  std::int32_t stacks = 0;
  /// Where the cast that led to this was aimed, as a position in the round's list of such spots, from 1.
  std::int32_t spot = 0;
};

}  // namespace phalanx::sim

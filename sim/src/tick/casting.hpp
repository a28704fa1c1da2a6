#pragma once

#include "space/selection.hpp"
#include "world.hpp"

// A cast from the moment that it is paid for.
namespace phalanx::sim {

/// What a cast is aimed at: a unit, or with `no_row` only a point.
struct Aim {
  Row unit = no_row;
  Point point;
};

inline bool is_casting(const World& world, Row unit) {
  return world.casts.rows() > 0 && world.casts.ability[unit] != AbilityId::none;
}

/// How a unit looks for an ability's targets.
Search search_for_cast(const World& world, Row caster, const AbilityDef& ability);

/// Releases it now, or after its cast time.
void begin_cast(World& world, Row caster, AbilityId ability, Aim aim);

/// It does nothing to a unit that is not casting.
void interrupt_cast(World& world, Row caster, Interruption why);

/// Interrupts the casts that cannot go on, and releases those that are due.
void advance_casts(World& world);

}  // namespace phalanx::sim

#pragma once

#include "effects/combat.hpp"

// The numbers that an instance freezes, and the shields that they fill.

namespace phalanx::sim {

/// Freezes a draft's potencies as this source makes them. A new instance takes them, and another as its
/// effect's `potency` says.
void freeze_potency(Combat& combat, Row draft, UnitId source, bool is_new);

/// How strong an aura's or a zone's effect would be from this source. It is 0 where the source makes no
/// difference.
std::int64_t field_strength(Combat& combat, EffectId effect, Row holder, UnitId source);

/// Hands a held instance over to the strongest bearer in reach, or brings it up to date with that bearer.
void follow_bearer(Combat& combat, Row instance, UnitId bearer, std::int64_t strength);

/// At commit: gives the instance of the draft at `position` its new potencies, if it is held, and fits its
/// shields to them and to its stacks.
void commit_potency(Combat& combat, Row position);

/// Call it when an instance has absorbed some of a hit. If that used up its shields, it raises `broken`.
void check_shields(Combat& combat, Row instance, const Action& hit);

}  // namespace phalanx::sim

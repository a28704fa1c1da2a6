#pragma once

#include "world/world.hpp"

// Whether a unit may move or attack. Commands and a unit's options both go through these.

namespace phalanx::sim {

/// All that does not depend on where it goes.
Verdict check_mover(const World& world, Row unit);

/// In turns: the highest cost of a way that this much ap pays for, and the ap that a way costs.
std::int64_t affordable_way(const World& world, Row unit, Fixed ap);
Fixed price_of_way(const World& world, Row unit, std::int64_t cost);

/// A command is put through these three in their order. `target` is `no_row` for an unknown one.
Verdict check_attacker(const World& world, Row unit);
Verdict check_attack_target(const World& world, Row unit, Row target);
Verdict check_attack_price(const World& world, Row unit, Fixed ap);

}  // namespace phalanx::sim

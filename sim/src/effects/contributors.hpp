#pragma once

#include <span>

#include "effects/combat.hpp"

namespace phalanx::sim {

struct Share {
  UnitId source = UnitId::none;
  Fixed amount;
};

/// Fills `shares` with who is credited how much of what an action came to. They sum to `amount` exactly.
void split_credit(const World& world, const Action& action, Fixed amount, List<Share>& shares);

/// Adds this tick's applications to their sources' weights. Drafts have their unique ids by now.
void commit_contributions(Combat& combat);

/// Forgets the contributors of these rows of `effects`.
void drop_contributors(World& world, std::span<const Row> instances);

}  // namespace phalanx::sim

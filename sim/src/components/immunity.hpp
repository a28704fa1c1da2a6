#pragma once

#include "phalanx/sim/component.hpp"

namespace phalanx::sim::components {

/// Suppresses held effects by tag, and may nullify hits.
class Immunity final : public Component {
 public:
  explicit Immunity(ComponentSetup& setup) {
    setup.describe("Suppresses effects by their tags, or nullifies hits.");
    const Field tags = setup.optional("tags", "Held effects with one of these tags do nothing.");
    const Field damage = setup.optional("damage", "Whether hits on the holder are nullified.");
    if (!tags && !damage) setup.keys().error("needs 'tags' or 'damage'");
    setup.suppress(setup.tags(tags));
    if (!damage.flag()) return;
    setup.hook(Hook::pre_damage);
    setup.foresee({.kind = Prospect::Kind::rewrite_hits, .amount = Formula::constant({})});
  }

  void pre_damage(Instance& /*instance*/, Hit& hit) const override { hit.nullified = true; }
};

}  // namespace phalanx::sim::components

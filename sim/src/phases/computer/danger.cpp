#include "phases/computer/danger.hpp"

namespace phalanx::sim {

Danger::Danger(const Scene& scene) : scene_(&scene), threats_(scene.combat().pool) {
  const Combat& combat = scene.combat();
  const UnitTable& units = combat.units;
  const UnitId id = units.id[scene.unit()];
  caution_ = Fixed::thousandths(evaluate_formula(combat, combat.rules.computer.caution, {id, id})).raw;
  for (const Row enemy : scene.enemies()) {
    // In real time an enemy has shown whom it is after.
    if (!combat.rules.catalog.turns && !scene.is_after(enemy, scene.unit())) continue;
    Threat threat{enemy, scene.attack_damage(enemy, scene.unit())};
    for (const Row other :
         std::span(scene.friends()).subspan(combat.rules.catalog.turns ? 1 : scene.friends().size())) {
      const Score attacks = scene.attacks_on(enemy, other, units.position(other));
      if (attacks > 0)
        threat.otherwise = std::max(threat.otherwise, times(attacks, scene.attack_damage(enemy, other)));
    }
    if (threat.damage > 0) threats_.push_back(threat);
  }
}

Score Danger::at(Point point, Row fallen) const {
  Score damage = 0;
  for (const Threat& threat : threats_) {
    if (threat.enemy == fallen) continue;
    const Score possible = times(threat.damage, scene_->attacks_on(threat.enemy, scene_->unit(), point));
    // Hiding from an enemy that can hit a friend instead spares the team little.
    damage += possible - std::min(possible, threat.otherwise) * 3 / 4;
  }
  return times(scene_->harm(scene_->unit(), damage), caution_);
}

}  // namespace phalanx::sim

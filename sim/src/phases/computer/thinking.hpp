#pragma once

#include "effects/combat.hpp"
#include "space/outlook.hpp"

namespace phalanx::sim {

/// While it lasts, the battle reads as the computer may know it when it thinks for a unit: with no luck and,
/// under fog, with nothing that the unit's team is not shown.
class Thinking {
 public:
  Thinking(Combat& combat, Row unit)
      : combat_(&combat), outlook_(combat, combat.space, combat.units.allegiance[unit]) {
    combat.rolls.are_averaged = true;
    if (combat.has_fog()) combat.thinker = combat.units.allegiance[unit];
  }
  Thinking(const Thinking&) = delete;
  Thinking& operator=(const Thinking&) = delete;
  ~Thinking() {
    combat_->rolls.are_averaged = false;
    combat_->thinker = Team::none;
  }

 private:
  Combat* combat_;
  Outlook outlook_;
};

}  // namespace phalanx::sim

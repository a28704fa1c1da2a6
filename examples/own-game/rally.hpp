#pragma once

#include "phalanx/sim/game_command.hpp"

namespace own_game {

namespace sim = phalanx::sim;

/// For 10 mana, puts the effect `rallied` on every ally within 4.
class Rally final : public sim::GameCommand {
 public:
  explicit Rally(sim::Vocabulary& vocabulary) : rallied_(vocabulary.effect("rallied")) {}

  sim::Verdict run(sim::Actor& actor, const sim::Command& /*command*/) const override {
    const sim::Fixed cost = sim::Fixed::whole(10);
    if (actor.left(sim::AttributeId::mana) < cost) return sim::Verdict::not_enough_mana;
    actor.pay(sim::AttributeId::mana, cost);
    for (const sim::UnitView& ally :
         actor.units_near(actor.holder().position(), sim::Fixed::whole(4), sim::Side::allies)) {
      actor.apply(ally.id(), rallied_);
    }
    return sim::Verdict::done;
  }

 private:
  sim::EffectId rallied_;
};

}  // namespace own_game

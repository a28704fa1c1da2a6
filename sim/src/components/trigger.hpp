#pragma once

#include "components/hit_filter.hpp"
#include "components/script.hpp"
#include "phalanx/sim/component.hpp"

namespace phalanx::sim::components {

/// Runs actions when the holder has an event.
class Trigger final : public Component {
 public:
  explicit Trigger(ComponentSetup& setup)
      : filter_(setup),
        attribute_(setup.optional("attribute", "The base that `increase` and `decrease` are about.")
                       .id_in<AttributeId>(setup.catalog().attributes)),
        abilities_(
            setup.optional("ability", "The abilities that `cast_start`, `cast` and `interrupted` are about.")
                .ids_in<AbilityId>(setup.catalog().abilities)),
        script_(setup, setup.required("do", "The actions that it runs."),
                setup.optional("if", "A formula that must hold for it to act."), listen(setup)) {
    setup.describe("Runs actions when the holder has an event.");
    const Hooks& on = setup.part().hooks;
    Frequency frequency = frequency_of(on);
    frequency.on = on;
    frequency.attribute = attribute_;
    script_.foresee(setup, frequency);
    if (attribute_ != AttributeId::none && !on.has(Signal::increase) && !on.has(Signal::decrease)) {
      setup.optional("attribute").error("goes only with the events increase and decrease");
    }
    for (const Field& entry :
         setup.optional("reason", "Why the effect must have gone, for the event `removed`.").list()) {
      reasons_ |= bit(entry.choice(removal_names, Removal::expired));
      if (!on.has(Signal::removed)) entry.error("goes only with the event removed");
    }
    if (const Field type = setup.optional("type");
        type && !on.has(Signal::damage_dealt) && !on.has(Signal::damage_taken)) {
      type.error(
          "picks hits, so it goes only with damage_dealt and damage_taken; an action has its own 'type'");
    }
  }

  void react(Instance& instance, const Occurrence& occurrence) const override {
    if (attribute_ != AttributeId::none && occurrence.attribute != attribute_) return;
    if (reasons_ != 0 && occurrence.signal == Signal::removed && (reasons_ & bit(occurrence.reason)) == 0)
      return;
    if (!abilities_.empty() && std::ranges::find(abilities_, occurrence.ability) == abilities_.end()) return;
    if (filter_.admits(occurrence.cause, occurrence.type))
      script_.run(instance,
                  {.other = occurrence.other, .amount = occurrence.amount, .type = occurrence.type});
  }

 private:
  /// Most events come about once a turn or a second to a unit that is fighting.
  static Frequency frequency_of(const Hooks& on) {
    using enum Signal;
    if (on.has(apply) || on.has(expire) || on.has(removed) || on.has(broken) || on.has(spawn))
      return Frequency::single();
    if (on.has(dying) || on.has(death) || on.has(kill) || on.has(rise) || on.has(interrupted))
      return {.once = Fixed{Fixed::scale / 3}};
    return Frequency::steady();
  }

  static Reads listen(ComponentSetup& setup) {
    Reads reads;
    for (const Field& entry : setup.required("on", "The events that it answers.").list()) {
      const Signal signal = setup.signal(entry);
      setup.listen(signal);
      reads.other = reads.other || has_other_party(signal);
      reads.event_amount = reads.event_amount || has_amount(signal);
      if (const Field cause = setup.optional("cause"); cause && !has_cause(signal)) {
        cause.error("cannot go with the event " + quote(entry.text()) + ", which has none");
      }
      if (const Field ability = setup.optional("ability"); ability && !has_ability(signal))
        ability.error("goes only with the events cast_start, cast and interrupted");
      reads.hit_type = reads.hit_type || signal == Signal::damage_dealt || signal == Signal::damage_taken;
    }
    return reads;
  }

  HitFilter filter_;
  AttributeId attribute_;
  std::vector<AbilityId> abilities_;
  Script script_;
  std::uint32_t reasons_ = 0;
};

}  // namespace phalanx::sim::components

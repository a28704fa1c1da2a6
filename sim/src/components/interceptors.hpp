#pragma once

#include <algorithm>

#include "components/hit_filter.hpp"
#include "components/script.hpp"

namespace phalanx::sim::components {

/// Rewrites the amount of something on its way in, and may run actions when it does.
class Interceptor : public Component {
 protected:
  static constexpr Reads reads{.other = true, .event_amount = true, .hit = true};

  Interceptor(ComponentSetup& setup, Hook hook, const Field& amount)
      : filter_(setup),
        script_(setup, setup.optional("do", "Actions that run when it acts."),
                setup.optional("if", "A formula that must hold for it to act."), reads_for(hook)),
        amount_(setup.formula(amount, reads)) {
    if (const Field type = setup.optional("type"); type && hook != Hook::pre_damage)
      type.error("goes only with pre_damage");
    setup.hook(hook);
    if (hook == Hook::pre_damage)
      setup.foresee(
          {.kind = Prospect::Kind::rewrite_hits, .amount = amount_, .condition = script_.condition()});
  }

  /// Whether it acted.
  bool intercept(Instance& instance, Hit& hit) const {
    const Inputs inputs{.other = hit.attacker, .amount = hit.amount, .type = hit.type};
    if (!filter_.admits(hit.cause, hit.type) || !script_.run(instance, inputs)) return false;
    if (amount_) hit.amount = instance.evaluate(amount_, inputs);
    return true;
  }

 private:
  static Reads reads_for(Hook hook) {
    Reads all = reads;
    all.hit_type = hook == Hook::pre_damage;
    return all;
  }

  HitFilter filter_;
  Script script_;
  Formula amount_;
};

/// Comes before the damage type's formula.
class PreDamage final : public Interceptor {
 public:
  explicit PreDamage(ComponentSetup& setup)
      : Interceptor(setup, Hook::pre_damage,
                    setup.required("amount",
                                   "A formula for the new hit, which reads the incoming one as `amount`.")) {
    setup.describe("Rewrites a hit on the holder, before the damage type's formula.");
  }

  void pre_damage(Instance& instance, Hit& hit) const override { intercept(instance, hit); }
};

class PreHeal final : public Interceptor {
 public:
  explicit PreHeal(ComponentSetup& setup)
      : Interceptor(setup, Hook::pre_heal,
                    setup.required("amount",
                                   "A formula for the new heal, which reads the incoming one as `amount`.")) {
    setup.describe("Rewrites a heal on the holder.");
  }

  void pre_heal(Instance& instance, Hit& heal) const override { intercept(instance, heal); }
};

/// The amount is the stacks that arrive, and 0 blocks the application.
class PreApply final : public Interceptor {
 public:
  explicit PreApply(ComponentSetup& setup)
      : Interceptor(setup, Hook::pre_apply,
                    setup.optional("amount",
                                   "A formula for the stacks that arrive, which reads the incoming ones as "
                                   "`amount`. 0 blocks the effect.")),
        picks_(setup.optional("tags", "It acts only on effects with one of these tags.")),
        tags_(setup.tags(setup.optional("tags"))),
        duration_scale_(setup.formula(
            setup.optional("duration_scale", "A formula that multiplies the effect's duration."), reads)) {
    setup.describe("Rewrites or blocks an effect that is applied to the holder.");
    if (!setup.optional("amount") && !setup.optional("duration_scale") && !setup.optional("do"))
      setup.keys().error("needs 'amount', 'duration_scale' or 'do'");
  }

  void pre_apply(Instance& instance, Arrival& arrival) const override {
    if (picks_ && (tags_ & *arrival.tags).none()) return;
    const Inputs inputs{arrival.stacks.attacker, arrival.stacks.amount};
    if (intercept(instance, arrival.stacks) && duration_scale_)
      arrival.duration_scale =
          arrival.duration_scale * std::max(Fixed{}, instance.evaluate(duration_scale_, inputs));
  }

 private:
  bool picks_;
  Tags tags_;
  Formula duration_scale_;
};

}  // namespace phalanx::sim::components

#pragma once

#include <array>
#include <optional>

#include "phalanx/sim/component.hpp"

namespace phalanx::sim::components {

/// Changes an attribute's value while held, only between two events, or only while a condition holds.
class Modifier final : public Component {
 public:
  explicit Modifier(ComponentSetup& setup)
      : attribute_(setup.modifiable(setup.required("attribute", "The attribute that it changes."))),
        from_(edge(setup, setup.optional("from", "An event from which it counts."))),
        until_(edge(setup, setup.optional("until", "An event until which it counts."))),
        condition_(setup.formula(setup.optional("if", "It counts only while this formula holds."))),
        is_live_(
            setup.optional("live", "Whether the amount is evaluated on every tick, and not frozen.").flag()) {
    setup.describe("Changes an attribute's value while the effect is held.");
    static constexpr auto layers = std::to_array<Key>({
        {"add", "What each stack adds to the base."},
        {"percent", "What each stack adds to the sum of percentages."},
        {"multiply", "A factor, which is applied once for each stack."},
    });
    if (const std::size_t layer = setup.keys().one_of(layers); layer < layers.size()) {
      layer_ = static_cast<Layer>(layer);
      amount_ = setup.formula(setup.optional(layers[layer].name));
    }
    potency_ = setup.potency(amount_, Fixed::whole(layer_ == Layer::multiply ? 1 : 0), attribute_);
    if (has_window()) open_ = setup.slot<std::int32_t>();
    if (condition_) holds_ = setup.slot<std::int32_t>();
    if (condition_ || is_live_) setup.hook(Hook::follow);
    setup.hook(Hook::shape);
    setup.foresee({.kind = Prospect::Kind::modifier,
                   .amount = amount_,
                   .subject = number(attribute_),
                   .per_stack = true,
                   .layer = layer_,
                   .condition = condition_});
  }

  void start(Instance& instance) const override {
    if (has_window() && !from_) instance.set(open_, 1);
  }

  void follow(Instance& instance) const override {
    if (condition_) instance.set(holds_, instance.passes(condition_) ? 1 : 0);
    if (is_live_) instance.set(potency_, instance.evaluate(amount_));
  }

  void react(Instance& instance, const Occurrence& occurrence) const override {
    const bool open = instance.get(open_) != 0;
    if (occurrence.signal != (open ? until_ : from_)) return;
    instance.set(open_, open ? 0 : 1);
    instance.reshape_before_next_wave();
  }

  void shape(const Instance& instance, Shape& shape) const override {
    if ((has_window() && instance.get(open_) == 0) || (condition_ && instance.get(holds_) == 0)) return;
    const Fixed potency = instance.get(potency_);
    switch (layer_) {
      case Layer::add: shape.add(attribute_, potency * instance.stacks()); break;
      case Layer::percent: shape.add_percent(attribute_, potency * instance.stacks()); break;
      case Layer::multiply: shape.multiply(attribute_, potency, instance.stacks()); break;
    }
  }

 private:
  static std::optional<Signal> edge(ComponentSetup& setup, const Field& field) {
    if (!field) return std::nullopt;
    const Signal signal = setup.signal(field);
    setup.listen(signal);
    return signal;
  }

  [[nodiscard]] bool has_window() const { return from_ || until_; }

  AttributeId attribute_;
  Slot<Fixed> potency_;
  std::optional<Signal> from_;
  std::optional<Signal> until_;
  Formula condition_;
  bool is_live_;
  Slot<std::int32_t> open_;
  Slot<std::int32_t> holds_;
  Layer layer_ = Layer::add;
  Formula amount_;
};

}  // namespace phalanx::sim::components

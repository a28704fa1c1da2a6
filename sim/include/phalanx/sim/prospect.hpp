#pragma once

#include <cstdint>

#include "phalanx/sim/definitions.hpp"
#include "phalanx/sim/shape.hpp"

namespace phalanx::sim {

/// How often something is expected to happen while an effect is held. An estimate is enough.
struct Frequency {
  Fixed once;
  /// A turn counts as a second.
  Fixed per_second;
  /// The events that bring it about, if any, and for `increase` and `decrease` the only attribute that does.
  Hooks on;
  AttributeId attribute = AttributeId::none;

  static constexpr Frequency single() { return {.once = Fixed::whole(1)}; }
  static constexpr Frequency steady() { return {.per_second = Fixed::whole(1)}; }
  static constexpr Frequency every(Duration interval, std::int32_t tick_rate) {
    const std::int64_t per_second = interval.in_turns() ? 1 : tick_rate;
    return {.per_second = Fixed::thousandths(per_second * Fixed::scale / std::max(interval.count, 1))};
  }
};

/// One thing that a component expects to do. The computer weighs abilities, items and ground by these, and
/// they change nothing else.
struct Prospect {
  enum class Kind : std::uint8_t {
    damage,    ///< `amount` of the damage type `subject`.
    heal,      ///< `amount`.
    add,       ///< `amount` to the base of the attribute `subject`.
    apply,     ///< `amount` stacks of the effect `subject`.
    remove,    ///< Dispels or suppresses the effects with one of `tags`.
    summon,    ///< `amount` units.
    shield,    ///< `amount`.
    modifier,  ///< `amount` on the `layer` of the attribute `subject`.
    control,   ///< Blocks the bits of Control in `subject`.
    taunt,
    rewrite_hits,  ///< A hit on the holder becomes `amount`, which reads it as `amount`.
    form,          ///< The holder has the form of the unit type `subject`.
    conversion,    ///< It fights for the source.
  };

  Kind kind = Kind::damage;
  Formula amount;
  std::int32_t subject = 0;
  /// It counts for the first six kinds. The others last as long as the effect.
  Frequency frequency = Frequency::single();
  /// Whether `amount` is for each stack.
  bool per_stack = false;
  Layer layer = Layer::add;
  Tags tags;
  Formula::Party to = Formula::Party::holder;
  /// In place of `to`.
  SelectorId selector = SelectorId::none;
  Formula condition;
  /// For an `apply`: it is a zone with this radius, around the recipient or the spot, for the units on
  /// `side`.
  Formula zone_radius;
  Side side = Side::enemies;
};

}  // namespace phalanx::sim

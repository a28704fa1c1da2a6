#pragma once

#include <cstdint>

#include "phalanx/sim/component_setup.hpp"
#include "phalanx/sim/context.hpp"
#include "phalanx/sim/shape.hpp"

namespace phalanx::sim {

/// Something that happened to a holder.
struct Occurrence {
  Signal signal = Signal::apply;
  Cause cause = Cause::none;
  UnitId other = UnitId::none;
  Fixed amount;
  /// For `increase` and `decrease`.
  AttributeId attribute = AttributeId::none;
  /// For `damage_dealt` and `damage_taken`.
  DamageTypeId type = DamageTypeId::none;
  /// For `removed`.
  Removal reason = Removal::expired;
  /// For `cast_start`, `cast` and `interrupted`.
  AbilityId ability = AbilityId::none;
};

/// A hit or a heal on its way in.
struct Hit {
  UnitId attacker = UnitId::none;
  Cause cause = Cause::none;
  DamageTypeId type = DamageTypeId::physical;
  Fixed amount;
  /// Makes it 0, whatever follows.
  bool nullified = false;
};

/// An application on its way in.
struct Arrival {
  /// Its amount is the stacks, and less than 1 blocks it.
  Hit stacks;
  EffectId effect = EffectId::none;
  const Tags* tags = nullptr;
  Fixed duration_scale = Fixed::whole(1);
};

/// One piece of an effect's behaviour. A component is made once, when rules are loaded, and is shared
/// by every instance in every battle: what changes goes in slots. Its constructor reads its keys from a
/// ComponentSetup and asks there for the calls that it wants. A suppressed instance gets only `start`
/// and `restack`.
///
/// The three laws bind components too: no floats, clock, I/O or state of their own.
class Component {
 public:
  virtual ~Component() = default;

  /// The first application, once its potencies are frozen. Always called.
  virtual void start(Instance& /*instance*/) const {}
  /// The stacks changed, at the end of the tick; too late to queue actions. Always called.
  virtual void restack(Instance& /*instance*/, bool /*gained*/) const {}
  /// After `ComponentSetup::pulse`. Pulses count from 1.
  virtual void pulse(Instance& /*instance*/, std::int32_t /*number*/) const {}
  /// After `ComponentSetup::listen`.
  virtual void react(Instance& /*instance*/, const Occurrence& /*occurrence*/) const {}
  /// After `ComponentSetup::hook(Hook::pre_damage)`.
  virtual void pre_damage(Instance& /*instance*/, Hit& /*hit*/) const {}
  /// After `ComponentSetup::hook(Hook::evade)`. Returns whether the attack misses.
  virtual bool evade(Instance& /*instance*/, const Hit& /*attack*/) const { return false; }
  /// After `ComponentSetup::hook(Hook::pre_heal)`.
  virtual void pre_heal(Instance& /*instance*/, Hit& /*heal*/) const {}
  /// After `ComponentSetup::hook(Hook::pre_apply)`. Passives and equipment do not pass here.
  virtual void pre_apply(Instance& /*instance*/, Arrival& /*arrival*/) const {}
  /// After `ComponentSetup::hook(Hook::follow)`, as each tick ends: the time to keep slots up to date for
  /// `shape`. It is too late to queue actions.
  virtual void follow(Instance& /*instance*/) const {}
  /// After `ComponentSetup::hook(Hook::absorb)`. Returns how much of the damage it takes.
  virtual Fixed absorb(Instance& /*instance*/, Fixed /*damage*/) const { return {}; }
  /// After `ComponentSetup::hook(Hook::shape)`. It may read only the instance's slots and stacks.
  virtual void shape(const Instance& /*instance*/, Shape& /*shape*/) const {}
};

/// What `per_second` pays for the `number`th interval of a beat; the shares of any second sum exactly.
/// A turn counts as a second.
Fixed rate_share(Fixed per_second, Duration every, std::int32_t number, std::int32_t tick_rate);

}  // namespace phalanx::sim

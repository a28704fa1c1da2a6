#include "tick/impact.hpp"

#include <algorithm>

#include "effects/contributors.hpp"
#include "effects/held.hpp"
#include "effects/potency.hpp"
#include "formula/evaluate.hpp"
#include "runs.hpp"
#include "tick/signals.hpp"
#include "tick/waves.hpp"

namespace phalanx::sim {
namespace {

/// What one wave does to one unit's bases. It is reused from unit to unit for its memory.
class Impact {
 public:
  explicit Impact(World& world) : world_(&world), units_(&world.units) {}

  void land(std::span<const Action> actions) {
    unit_ = actions.front().target;
    changes_.clear();
    blame_.clear();
    for (const Action& action : actions) {
      if (action.kind == Action::Kind::damage) take_damage(action);
      if (action.kind == Action::Kind::heal) take_healing(action);
      if (action.kind == Action::Kind::add) take_add(action);
    }
    if (!blame_.empty()) units_->last_hurt_by.set(unit_, most_to_blame());
    write_bases();
  }

 private:
  struct Change {
    AttributeId attribute = AttributeId::none;
    std::int64_t base = 0;
    bool clamps = false;
    /// The first action to touch the base, which an `increase` or `decrease` is put down to.
    const Action* first = nullptr;
    /// The sum of its adds, but for regeneration.
    std::int64_t given = 0;
  };

  [[nodiscard]] UnitId self() const { return units_->id[unit_]; }

  Change& change_of(AttributeId attribute, const Action& action) {
    const auto found = std::ranges::find(changes_, attribute, &Change::attribute);
    if (found != changes_.end()) return *found;
    return changes_.emplace_back(Change{attribute, units_->base(attribute)[unit_].raw, false, &action});
  }

  [[nodiscard]] Event event_for(EventKind kind, const Action& action, Fixed amount) const {
    return {.kind = kind,
            .cause = action.by.cause,
            .source = action.by.credited,
            .target = self(),
            .effect = action.by.effect,
            .subject = action.subject,
            .amount = amount};
  }

  void log_with_shares(const Action& action, const Event& event) {
    world_->log(event, action.by.instance);
    if (shares_.size() == 1) return;
    for (const Share& share : shares_) {
      Event credit = event_for(EventKind::share, action, share.amount);
      credit.source = share.source;
      world_->log(credit, action.by.instance);
    }
  }

  void take_damage(const Action& hit) {
    Fixed left = hit.amount;
    for_each_hooked(*world_, unit_, Hook::absorb, hit.root, [&](const Component& shield, Instance& instance) {
      const Fixed taken = left > Fixed{} ? std::clamp(shield.absorb(instance, left), Fixed{}, left) : Fixed{};
      left -= taken;
      if (taken > Fixed{}) check_shields(*world_, instance.row(), hit);
    });
    split_credit(*world_, hit, hit.amount, shares_);
    Event event = event_for(EventKind::damage, hit, hit.amount);
    event.raw = hit.raw;
    event.reacted = hit.reacted;
    event.absorbed = hit.amount - left;
    log_with_shares(hit, event);
    // A hit that was blocked to 0 still happened, but one that was 0 all along lets a chain of answers end.
    if (hit.amount == Fixed{} && (hit.nullified || hit.raw <= Fixed{})) return;

    if (left > Fixed{}) change_of(AttributeId::hp, hit).base -= left.raw;
    const DamageTypeId type{hit.subject};
    raise(*world_,
          {unit_,
           {Signal::damage_taken, hit.by.cause, hit.by.credited, hit.amount, AttributeId::none, type},
           hit.root});
    for (const Share& share : shares_) credit(hit, share);
  }

  void credit(const Action& hit, const Share& share) {
    if (share.amount > Fixed{}) blame_.push_back(share);
    if (share.source == UnitId::none) return;
    world_->roster.add_dealt(World::roster_row(share.source), share.amount);

    const Row source = world_->row_of(share.source);
    if (source == no_row) return;
    const DamageTypeId type{hit.subject};
    raise(*world_, {source,
                    {Signal::damage_dealt, hit.by.cause, self(), share.amount, AttributeId::none, type},
                    hit.root});
    if (source != unit_) world_->intents.thefts.push_back({source, self(), share.amount, hit.root});
  }

  void note_overflow(const Action& heal, Fixed amount, Event event) {
    const InstanceRef instance = heal.by.instance;
    if (instance.row != no_row) event.effect_uid = world_->effects.uid[instance.row];
    world_->intents.overflows.push_back({self(), AttributeId::hp, amount,
                                         units_->value(AttributeId::max_hp)[unit_], event,
                                         instance.row == no_row ? instance.draft : no_row});
  }

  void take_healing(const Action& heal) {
    const std::int64_t most = units_->value(AttributeId::max_hp)[unit_].raw;
    const auto hp = std::ranges::find(changes_, AttributeId::hp, &Change::attribute);
    const std::int64_t room =
        most - (hp != changes_.end() ? hp->base : units_->base(AttributeId::hp)[unit_].raw);
    const Fixed restored = Fixed::thousandths(std::min(heal.amount.wide(), room));
    Event event = event_for(EventKind::heal, heal, restored);
    event.raw = heal.raw;
    event.reacted = heal.amount;
    if (restored < heal.amount) note_overflow(heal, heal.amount - std::max(restored, Fixed{}), event);
    // One that was cut to nothing is logged, so that it can be explained.
    const bool was_cut = heal.amount == Fixed{} && heal.raw > Fixed{} && room > 0;
    if (restored <= Fixed{} && !was_cut) return;

    change_of(AttributeId::hp, heal).base += restored.raw;
    split_credit(*world_, heal, restored, shares_);
    log_with_shares(heal, event);
    if (!was_cut)
      raise(*world_, {unit_, {Signal::healed, heal.by.cause, heal.by.credited, restored}, heal.root});
  }

  void take_add(const Action& add) {
    Change& change = change_of(AttributeId{add.subject}, add);
    change.base += add.amount.raw;
    change.clamps = true;
    const bool regeneration = add.by.cause == Cause::pulse && add.by.effect == EffectId::none;
    if (add.spends) world_->intents.spending.note_landing(*world_, add);
    if (regeneration) return;
    change.given += add.amount.raw;
    world_->log(event_for(EventKind::change, add, add.amount), add.by.instance);
  }

  UnitId most_to_blame() {
    const UnitId first = blame_[0].source;
    if (std::ranges::all_of(blame_, [&](const Share& share) { return share.source == first; })) return first;
    const Team team = units_->team[unit_];
    sort_stably_by(world_->pool, blame_,
                   [&](const Share& share) { return world_->source_rank(team, share.source); });
    std::int64_t most = 0;
    UnitId worst = UnitId::none;
    for_each_run(blame_, &Share::source, [&](std::span<const Share> shares) {
      std::int64_t dealt = 0;
      for (const Share& share : shares) dealt += share.amount.raw;
      if (dealt > most) worst = shares.front().source;
      most = std::max(most, dealt);
    });
    return worst;
  }

  // Maxima go first, so that one action can raise both `max_hp` and `hp`.
  void write_bases() {
    bool modifiable_changed = false;
    for (const Change& change : changes_) {
      if (is_resource(change.attribute)) continue;
      const AttributeDef& limits = world_->rules[change.attribute];
      if (change.base > limits.max.raw ? limits.max == Fixed::highest()
                                       : change.base < Fixed::lowest().raw && limits.min == Fixed::lowest())
        world_->count_refusal(Limit::amount, self(), change.first->by.effect);
      modifiable_changed = write_base(change, limits.min, limits.max) || modifiable_changed;
    }
    if (modifiable_changed) {
      world_->intents.reshape_at_commit.push_back(self());
      rebuild_values(*world_, unit_);
    }
    for (const Change& change : changes_) {
      if (!is_resource(change.attribute)) continue;
      const Fixed most =
          change.clamps ? units_->value(maximum_of(change.attribute))[unit_] : Fixed::highest();
      if (const std::int64_t lost = std::min(change.base - most.raw, change.given); lost > 0)
        world_->intents.overflows.push_back({self(), change.attribute, Fixed::thousandths(lost), most});
      const bool is_hp = change.attribute == AttributeId::hp;
      write_base(change, is_hp ? Fixed::lowest() : Fixed{}, most);
      if (is_hp && units_->base(AttributeId::hp)[unit_] <= Fixed{}) world_->intents.fallen.push_back(unit_);
    }
  }

  bool write_base(const Change& change, Fixed least, Fixed most) {
    Column<Fixed>& column = units_->base(change.attribute);
    const Fixed after = std::clamp(Fixed::thousandths(change.base), least, most);
    const Fixed rise = after - column[unit_];
    if (rise == Fixed{}) return false;
    column.set(unit_, after);
    const Signal signal = rise > Fixed{} ? Signal::increase : Signal::decrease;
    raise(*world_, {unit_,
                    {signal, change.first->by.cause, UnitId::none, std::max(rise, -rise), change.attribute},
                    change.first->root});
    return true;
  }

  World* world_;
  UnitTable* units_;
  Row unit_ = no_row;
  List<Change> changes_{world_->pool};
  List<Share> shares_{world_->pool};
  List<Share> blame_{world_->pool};
};

bool is_evaded(World& world, const Action& attack, const Hit& incoming) {
  std::uint8_t& missed = world.intents.missed[attack.blow];
  const UnitId target = world.units.id[attack.target];
  for_each_interceptor(world, attack, Hook::evade, [&](const Component& component, Instance& instance) {
    if (missed != 0 || !component.evade(instance, incoming)) return;
    missed = 1;
    world.log({EventKind::miss, Cause::attack, incoming.attacker, target, instance.effect()},
              {.row = instance.row()});
    raise(world, {world.row_of(incoming.attacker), {Signal::miss, Cause::attack, target}, attack.root});
  });
  return missed != 0;
}

}  // namespace

void measure_hit(World& world, Action& hit) {
  Hit incoming{hit.by.credited, hit.by.cause, DamageTypeId{hit.subject}, hit.amount};
  if (hit.blow != 0 && is_evaded(world, hit, incoming)) return;
  for_each_interceptor(world, hit, Hook::pre_damage, [&](const Component& component, Instance& instance) {
    component.pre_damage(instance, incoming);
  });
  hit.raw = hit.amount;
  hit.reacted = incoming.nullified ? Fixed{} : incoming.amount;
  hit.amount = {};
  hit.nullified = incoming.nullified;
  if (incoming.nullified) return;
  const Scope scope{world.units.id[hit.target], hit.by.credited, {hit.by.credited, hit.reacted}};
  const std::int64_t amount =
      evaluate_formula(world, world.rules.damage_formulas[index(incoming.type)], scope);
  hit.amount = world.narrowed(std::max<std::int64_t>(amount, 0), scope.holder, hit.by.effect);
}

void measure_heal(World& world, Action& heal) {
  Hit incoming{heal.by.credited, heal.by.cause, DamageTypeId::none, heal.amount};
  for_each_interceptor(world, heal, Hook::pre_heal, [&](const Component& component, Instance& instance) {
    component.pre_heal(instance, incoming);
  });
  heal.raw = std::exchange(heal.amount, incoming.nullified ? Fixed{} : std::max(Fixed{}, incoming.amount));
}

void land_overflows(World& world) {
  std::vector<Overflow>& overflows = world.intents.overflows;
  std::erase_if(overflows, [&](const Overflow& overflow) {
    const Row unit = world.row_of(overflow.unit);
    return unit == no_row || world.units.value(maximum_of(overflow.resource))[unit] <= overflow.maximum;
  });
  Map<std::pair<UnitId, AttributeId>, Fixed> given(world.pool);
  for (Overflow& overflow : overflows) {
    const Row unit = world.row_of(overflow.unit);
    Column<Fixed>& base = world.units.base(overflow.resource);
    const Fixed most = world.units.value(maximum_of(overflow.resource))[unit];
    Fixed& so_far = given[{overflow.unit, overflow.resource}];
    const Fixed fits = std::min({overflow.amount, most - overflow.maximum - so_far, most - base[unit]});
    if (fits <= Fixed{}) continue;
    so_far += fits;
    base.set(unit, base[unit] + fits);
    if (!overflow.heal) continue;
    overflow.heal->amount = fits;
    world.log(*overflow.heal);
  }
}

void land_impacts(World& world) {
  Impact impact(world);
  for_each_run(world.intents.wave, &Action::target,
               [&](std::span<const Action> actions) { impact.land(actions); });

  // Read only now, since a source may come before or after its victim and this wave may change it.
  if (world.units.value(AttributeId::lifesteal).is_all({})) world.intents.thefts.clear();
  for (const Theft& theft : world.intents.thefts) {
    const Fixed stolen = theft.damage * world.units.value(AttributeId::lifesteal)[theft.source];
    if (stolen <= Fixed{}) continue;
    queue(world, {.kind = Action::Kind::heal,
                  .target = theft.source,
                  .amount = stolen,
                  .by = {theft.victim, world.units.id[theft.source], Cause::reaction, theft.root}});
  }
  world.intents.thefts.clear();
}

}  // namespace phalanx::sim

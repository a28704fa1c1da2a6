
#include <algorithm>

#include "effects/contributors.hpp"
#include "effects/evaluate.hpp"
#include "effects/held.hpp"
#include "effects/potency.hpp"
#include "effects/waves.hpp"
#include "numbers/runs.hpp"

namespace phalanx::sim {
namespace {

/// What one wave does to one unit's bases. It is reused from unit to unit for its memory.
class BaseUpdate {
 public:
  explicit BaseUpdate(Combat& combat) : combat_(&combat), units_(&combat.units) {}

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
    combat_->log(event, action.by.instance);
    if (shares_.size() == 1) return;
    for (const Share& share : shares_) {
      Event credit = event_for(EventKind::share, action, share.amount);
      credit.source = share.source;
      combat_->log(credit, action.by.instance);
    }
  }

  void take_damage(const Action& hit) {
    Fixed left = hit.amount;
    const bool meets_shields = !combat_->rules.ignores_shields[static_cast<std::size_t>(hit.subject)];
    for_each_hooked(*combat_, unit_, Hook::absorb, hit.root,
                    [&](const Component& shield, Instance& instance) {
                      const Fixed taken = left > Fixed{} && meets_shields
                                              ? std::clamp(shield.absorb(instance, left), Fixed{}, left)
                                              : Fixed{};
                      left -= taken;
                      if (taken > Fixed{}) check_shields(*combat_, instance.row(), hit);
                    });
    split_credit(*combat_, hit, hit.amount, shares_);
    Event event = event_for(EventKind::damage, hit, hit.amount);
    event.raw = hit.raw;
    event.reacted = hit.reacted;
    event.absorbed = hit.amount - left;
    log_with_shares(hit, event);
    // A hit that was blocked to 0 still happened, but one that was 0 all along lets a chain of answers end.
    if (hit.amount == Fixed{} && (hit.nullified || hit.raw <= Fixed{})) return;

    if (left > Fixed{}) change_of(AttributeId::hp, hit).base -= left.raw;
    const DamageTypeId type{hit.subject};
    raise(*combat_,
          {unit_,
           {Signal::damage_taken, hit.by.cause, hit.by.credited, hit.amount, AttributeId::none, type},
           hit.root});
    for (const Share& share : shares_) credit(hit, share);
  }

  void credit(const Action& hit, const Share& share) {
    if (share.amount > Fixed{}) blame_.push_back(share);
    if (share.source == UnitId::none) return;
    combat_->roster.add_dealt(combat_->roster_row(share.source), share.amount);

    const Row source = combat_->row_of(share.source);
    if (source == no_row) return;
    const DamageTypeId type{hit.subject};
    raise(*combat_, {source,
                     {Signal::damage_dealt, hit.by.cause, self(), share.amount, AttributeId::none, type},
                     hit.root});
    if (source != unit_) combat_->waves.lifesteals.push_back({source, self(), share.amount, hit.root});
  }

  void note_overheal(const Action& heal, Fixed amount, Event event) {
    const InstanceRef instance = heal.by.instance;
    if (instance.row != no_row) event.effect_uid = combat_->effects.uid[instance.row];
    combat_->waves.overheals.push_back({self(), AttributeId::hp, amount,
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
    if (restored < heal.amount) note_overheal(heal, heal.amount - std::max(restored, Fixed{}), event);
    // A heal that was cut to nothing is logged, so that it can be explained.
    const bool was_cut = heal.amount == Fixed{} && heal.raw > Fixed{} && room > 0;
    if (restored <= Fixed{} && !was_cut) return;

    change_of(AttributeId::hp, heal).base += restored.raw;
    split_credit(*combat_, heal, restored, shares_);
    log_with_shares(heal, event);
    if (!was_cut)
      raise(*combat_, {unit_, {Signal::healed, heal.by.cause, heal.by.credited, restored}, heal.root});
  }

  void take_add(const Action& add) {
    Change& change = change_of(AttributeId{add.subject}, add);
    change.base += add.amount.raw;
    change.clamps = true;
    const bool regeneration = add.by.cause == Cause::pulse && add.by.effect == EffectId::none;
    if (add.spends) combat_->spending.note_landing(*combat_, add);
    if (regeneration) return;
    change.given += add.amount.raw;
    combat_->log(event_for(EventKind::change, add, add.amount), add.by.instance);
  }

  UnitId most_to_blame() {
    const UnitId first = blame_[0].source;
    if (std::ranges::all_of(blame_, [&](const Share& share) { return share.source == first; })) return first;
    const Team team = units_->team[unit_];
    sort_stably_by(combat_->pool, blame_,
                   [&](const Share& share) { return combat_->source_rank(team, share.source); });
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
      const AttributeDef& limits = combat_->rules[change.attribute];
      if (change.base > limits.max.raw ? limits.max == Fixed::highest()
                                       : change.base < Fixed::lowest().raw && limits.min == Fixed::lowest())
        combat_->count_refusal(Limit::amount, self(), change.first->by.effect);
      modifiable_changed = write_base(change, limits.min, limits.max) || modifiable_changed;
    }
    if (modifiable_changed) {
      combat_->drafts.stale_at_commit.push_back(self());
      rebuild_values(*combat_, unit_);
    }
    for (const Change& change : changes_) {
      if (!is_resource(change.attribute)) continue;
      const Fixed most =
          change.clamps ? units_->value(maximum_of(change.attribute))[unit_] : Fixed::highest();
      if (const std::int64_t lost = std::min(change.base - most.raw, change.given); lost > 0)
        combat_->waves.overheals.push_back({self(), change.attribute, Fixed::thousandths(lost), most});
      const bool is_hp = change.attribute == AttributeId::hp;
      write_base(change, is_hp ? Fixed::lowest() : Fixed{}, most);
      if (is_hp && units_->base(AttributeId::hp)[unit_] <= Fixed{}) combat_->deaths.fallen.push_back(unit_);
    }
  }

  bool write_base(const Change& change, Fixed least, Fixed most) {
    Column<Fixed>& column = units_->base(change.attribute);
    const Fixed after = std::clamp(Fixed::thousandths(change.base), least, most);
    const Fixed rise = after - column[unit_];
    if (rise == Fixed{}) return false;
    column.set(unit_, after);
    const Signal signal = rise > Fixed{} ? Signal::increase : Signal::decrease;
    raise(*combat_, {unit_,
                     {signal, change.first->by.cause, UnitId::none, std::max(rise, -rise), change.attribute},
                     change.first->root});
    return true;
  }

  Combat* combat_;
  UnitTable* units_;
  Row unit_ = no_row;
  List<Change> changes_{combat_->pool};
  List<Share> shares_{combat_->pool};
  List<Share> blame_{combat_->pool};
};

bool is_evaded(Combat& combat, const Action& attack, const Hit& incoming) {
  std::uint8_t& missed = combat.waves.missed[attack.blow];
  const UnitId target = combat.units.id[attack.target];
  for_each_interceptor(combat, attack, Hook::evade, [&](const Component& component, Instance& instance) {
    if (missed != 0 || !component.evade(instance, incoming)) return;
    missed = 1;
    combat.log({EventKind::miss, Cause::attack, incoming.attacker, target, instance.effect()},
               {.row = instance.row()});
    raise(combat, {combat.row_of(incoming.attacker), {Signal::miss, Cause::attack, target}, attack.root});
  });
  return missed != 0;
}

}  // namespace

void measure_hit(Combat& combat, Action& hit) {
  Hit incoming{hit.by.credited, hit.by.cause, DamageTypeId{hit.subject}, hit.amount};
  if (hit.blow != 0 && hit.by.cause == Cause::attack && is_evaded(combat, hit, incoming)) return;
  for_each_interceptor(combat, hit, Hook::pre_damage, [&](const Component& component, Instance& instance) {
    component.pre_damage(instance, incoming);
  });
  hit.raw = hit.amount;
  hit.reacted = incoming.nullified ? Fixed{} : incoming.amount;
  hit.amount = {};
  hit.nullified = incoming.nullified;
  if (incoming.nullified) return;
  const FormulaScope scope{combat.units.id[hit.target], hit.by.credited, {hit.by.credited, hit.reacted}};
  const std::int64_t amount =
      evaluate_formula(combat, combat.rules.damage_formulas[index(incoming.type)], scope);
  hit.amount = combat.narrowed(std::max<std::int64_t>(amount, 0), scope.holder, hit.by.effect);
}

void measure_heal(Combat& combat, Action& heal) {
  Hit incoming{heal.by.credited, heal.by.cause, DamageTypeId::none, heal.amount};
  for_each_interceptor(combat, heal, Hook::pre_heal, [&](const Component& component, Instance& instance) {
    component.pre_heal(instance, incoming);
  });
  heal.raw = std::exchange(heal.amount, incoming.nullified ? Fixed{} : std::max(Fixed{}, incoming.amount));
}

void commit_overheals(Combat& combat) {
  std::vector<Overheal>& overheals = combat.waves.overheals;
  std::erase_if(overheals, [&](const Overheal& overflow) {
    const Row unit = combat.row_of(overflow.unit);
    return unit == no_row || combat.units.value(maximum_of(overflow.resource))[unit] <= overflow.maximum;
  });
  Map<std::pair<UnitId, AttributeId>, Fixed> given(combat.pool);
  for (Overheal& overflow : overheals) {
    const Row unit = combat.row_of(overflow.unit);
    Column<Fixed>& base = combat.units.base(overflow.resource);
    const Fixed most = combat.units.value(maximum_of(overflow.resource))[unit];
    Fixed& so_far = given[{overflow.unit, overflow.resource}];
    const Fixed fits = std::min({overflow.amount, most - overflow.maximum - so_far, most - base[unit]});
    if (fits <= Fixed{}) continue;
    so_far += fits;
    base.set(unit, base[unit] + fits);
    if (!overflow.heal) continue;
    overflow.heal->amount = fits;
    combat.log(*overflow.heal);
  }
}

void apply_impacts(Combat& combat) {
  BaseUpdate impact(combat);
  for_each_run(combat.waves.current, &Action::target,
               [&](std::span<const Action> actions) { impact.land(actions); });

  // Read only now, since a source may come before or after its victim and this wave may change it.
  if (combat.units.value(AttributeId::lifesteal).is_all({})) combat.waves.lifesteals.clear();
  for (const Lifesteal& steal : combat.waves.lifesteals) {
    const Fixed stolen = steal.damage * combat.units.value(AttributeId::lifesteal)[steal.source];
    if (stolen <= Fixed{}) continue;
    queue(combat, {.kind = Action::Kind::heal,
                   .target = steal.source,
                   .amount = stolen,
                   .by = {steal.victim, combat.units.id[steal.source], Cause::reaction, steal.root}});
  }
  combat.waves.lifesteals.clear();
}

}  // namespace phalanx::sim

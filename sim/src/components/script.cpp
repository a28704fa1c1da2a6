#include "components/script.hpp"

#include "effects/drafts.hpp"
#include "rules/compilation.hpp"

namespace phalanx::sim::components {
namespace {

/// One action on its way to one unit.
class Deed {
 public:
  Deed(const Instance& instance, const ScriptedAction& action, UnitId to, const Inputs& inputs)
      : instance_(action.by ? instance.crediting(instance.party(*action.by, inputs)) : instance),
        action_(&action),
        inputs_(&inputs),
        to_(to),
        amount_(instance.evaluate(action.amount, inputs)) {}

  void run() {
    using enum ScriptedAction::Verb;
    const std::int32_t subject = action_->subject;
    switch (action_->verb) {
      case damage: instance_.damage(to_, amount_, damage_type()); break;
      case heal: instance_.heal(to_, amount_); break;
      case add: instance_.add(to_, AttributeId{subject}, amount_); break;
      case apply: instance_.apply(to_, EffectId{subject}, whole_amount(), time_scale()); break;
      case dispel: instance_.dispel(to_, action_->tags, action_->count); break;
      case remove_stacks: instance_.remove_stacks_of(to_, EffectId{subject}, whole_amount()); break;
      case summon: bring_summons(); break;
      case move: force_move(); break;
      case terrain: lay_terrain(); break;
      case zone: leave_zone(); break;
      case raise: instance_.revive(to_, amount_, place(), time()); break;
      case dismiss: instance_.dismiss(to_); break;
      case interrupt: instance_.interrupt(to_); break;
      case cooldown: instance_.change_cooldowns(to_, action_->abilities, amount_); break;
      case copy:
      case transfer:
        instance_.copy(to_, instance_.party(action_->from, *inputs_), action_->tags, action_->count,
                       action_->verb == transfer);
        break;
    }
  }

 private:
  [[nodiscard]] std::int32_t whole_amount() const { return amount_.raw / Fixed::scale; }
  [[nodiscard]] Fixed time_scale() const {
    return action_->time_scale ? std::max(instance_.evaluate(action_->time_scale, *inputs_), Fixed{})
                               : Fixed::whole(1);
  }
  [[nodiscard]] Duration time() const { return scaled(action_->time, time_scale()); }

  [[nodiscard]] DamageTypeId damage_type() const {
    const DamageTypeId type = action_->subject >= 0 ? DamageTypeId{action_->subject} : inputs_->type;
    return type != DamageTypeId::none ? type : DamageTypeId::physical;
  }

  /// Nothing if the action names no place, or one that is not known here.
  [[nodiscard]] std::optional<Point> place() const {
    if (!action_->at) return std::nullopt;
    switch (action_->at->kind) {
      case ActionPlace::Kind::position: return action_->at->position;
      case ActionPlace::Kind::home: return instance_.unit(to_).home();
      case ActionPlace::Kind::spot: return instance_.spot();
      case ActionPlace::Kind::party: break;
    }
    const UnitId party = instance_.party(action_->at->party, *inputs_);
    // A cast at a point has no other party, and its spot stands in for one.
    return party == UnitId::none && action_->at->party == Formula::Party::other ? instance_.spot()
                                                                                : instance_.place_of(party);
  }

  void bring_summons() {
    // A corpse cannot be a summoner, so it gives only the place.
    const bool may_be_dead = action_->selector != SelectorId::none ||
                             (instance_.effect() == EffectId::none && to_ != UnitId::none);
    const bool is_on_a_corpse = may_be_dead && !instance_.unit(to_).is_present();
    const UnitId summoner = is_on_a_corpse ? instance_.holder().id() : to_;
    const std::optional<Point> at = is_on_a_corpse && !action_->at ? instance_.place_of(to_) : place();
    instance_.summon(summoner, UnitTypeId{action_->subject}, whole_amount(), at, time());
  }

  void force_move() {
    const ActionPlace anchor = action_->at.value_or(ActionPlace{});
    const UnitId unit =
        anchor.kind == ActionPlace::Kind::party ? instance_.party(anchor.party, *inputs_) : UnitId::none;
    if (unit != UnitId::none) {
      instance_.move(to_, Way{action_->subject}, unit, amount_);
    } else if (const std::optional<Point> point = place()) {
      instance_.move(to_, Way{action_->subject}, *point, amount_);
    }
  }

  void lay_terrain() {
    instance_.change_terrain(to_, place(), amount_, static_cast<TerrainId>(action_->subject), action_->only);
  }

  void leave_zone() {
    std::optional<Point> at = place();
    if (!at) at = instance_.place_of(to_);
    if (at) instance_.leave_zone({EffectId{action_->subject}, *at, amount_, action_->side, time()});
  }

  Instance instance_;
  const ScriptedAction* action_;
  const Inputs* inputs_;
  UnitId to_;
  Fixed amount_;
};

}  // namespace

Script::Script(ComponentSetup& setup, const Field& actions, const Field& condition, Reads reads)
    : condition_(setup.formula(condition, reads)) {
  for (const Field& entry : actions.list()) actions_.push_back(read_action(setup, entry, reads));
}

void Script::foresee(ComponentSetup& setup, const Frequency& frequency) const {
  using Kind = Prospect::Kind;
  using enum ScriptedAction::Verb;
  for (const ScriptedAction& action : actions_) {
    Prospect prospect{.amount = action.amount,
                      .subject = action.subject,
                      .frequency = frequency,
                      .tags = action.tags,
                      .to = action.to,
                      .selector = action.selector,
                      .condition = condition_};
    switch (action.verb) {
      case damage:
        prospect.kind = Kind::damage;
        prospect.subject = std::max(action.subject, number(DamageTypeId::physical));
        break;
      case heal: prospect.kind = Kind::heal; break;
      case add: prospect.kind = Kind::add; break;
      case apply: prospect.kind = Kind::apply; break;
      case dispel: prospect.kind = Kind::remove; break;
      case summon: prospect.kind = Kind::summon; break;
      case transfer:
        prospect.kind = Kind::remove;
        prospect.to = action.from;
        prospect.selector = action.from == Formula::Party::it ? action.selector : SelectorId::none;
        break;
      case zone:
        prospect.kind = Kind::apply;
        prospect.zone_radius = std::exchange(prospect.amount, Formula::constant(Fixed::whole(1)));
        prospect.side = action.side;
        break;
      default: continue;
    }
    setup.foresee(std::move(prospect));
  }
}

bool Script::run(Instance& instance, const Inputs& inputs) const {
  if (!instance.passes(condition_, inputs)) return false;
  for (const ScriptedAction& action : actions_) {
    if (action.selector == SelectorId::none) {
      Deed(instance, action, instance.party(action.to, inputs), inputs).run();
      continue;
    }
    Inputs each = inputs;
    each.nth = 0;
    for (const UnitId unit : instance.select(action.selector, inputs)) {
      each.it = unit;
      ++each.nth;
      Deed(instance, action, unit, each).run();
    }
  }
  return true;
}

}  // namespace phalanx::sim::components

namespace phalanx::sim {

std::shared_ptr<const components::Script> read_own_actions(ComponentSetup& setup, const Field& actions) {
  const Field no_condition(nullptr, "if", actions.diagnostics());
  auto script = std::make_shared<const components::Script>(setup, actions, no_condition,
                                                           Reads{.other = true, .it = true});
  script->foresee(setup, Frequency::single());
  return script;
}

}  // namespace phalanx::sim

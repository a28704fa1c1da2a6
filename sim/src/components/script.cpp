#include "components/script.hpp"

#include <array>

namespace phalanx::sim::components {
namespace {

using Party = Formula::Party;

/// Whom a unit is moved away from, toward or behind, unless the action says.
Party usual_anchor(bool moves_holder, Reads reads) {
  if (!moves_holder) return Party::holder;
  return reads.other ? Party::other : Party::source;
}

}  // namespace

Script::Script(ComponentSetup& setup, const Field& actions, Reads reads)
    : condition_(setup.formula(setup.optional("if"), reads)) {
  for (const Field& entry : actions.list()) actions_.push_back(read_action(setup, entry, reads));
}

Script::ScriptedAction Script::read_action(ComponentSetup& setup, const Field& entry, Reads reads) {
  static constexpr std::array<std::string_view, 9> verbs{
      "damage", "heal", "add", "apply", "dispel", "remove_stacks", "summon", "move", "terrain"};
  Keys keys(entry, "an action", "action");
  const std::size_t verb = keys.one_of(verbs);
  if (verb == verbs.size()) {
    for (const std::string_view key : {"to", "type", "attribute", "count", "stacks", "effect", "distance",
                                       "anchor", "radius", "at", "only"})
      keys.optional(key);
    keys.reject_unknown();
    return {};
  }
  ScriptedAction action{.verb = static_cast<Verb>(verb)};
  const Field to = keys.optional("to");
  if (setup.names_selector(to)) {
    action.selector = setup.selector(to, reads);
    reads.it = true;
  } else {
    action.to = ComponentSetup::party(to, reads, Party::holder);
  }
  read_verb(setup, keys, keys.optional(verbs[verb]), reads, action);
  const bool goes_elsewhere = action.to != Party::holder || action.selector != SelectorId::none;
  if (action.verb == Verb::remove_stacks && goes_elsewhere && !keys.optional("effect"))
    to.error(
        "must be the holder, since remove_stacks takes stacks from this effect unless 'effect' names "
        "another");
  keys.reject_unknown();
  return action;
}

void Script::read_verb(ComponentSetup& setup, Keys& keys, const Field& field, Reads reads,
                       ScriptedAction& action) {
  const Catalog& catalog = setup.catalog();
  if (action.verb <= Verb::add || action.verb == Verb::remove_stacks)
    action.amount = setup.formula(field, reads);
  switch (action.verb) {
    case Verb::damage: action.subject = number(setup.damage_type(keys.optional("type"))); break;
    case Verb::heal: break;
    case Verb::add:
      action.subject = keys.required("attribute").id_in<std::int32_t>(catalog.attributes);
      break;
    case Verb::apply:
      action.subject = field.id_in<std::int32_t>(catalog.effects);
      action.amount = setup.formula(keys.optional("stacks"), reads);
      if (!action.amount) action.amount = Formula::constant(Fixed::whole(1));
      break;
    case Verb::dispel:
      action.tags = setup.tags(field);
      action.count = keys.optional("count").integer(0, limits::max_value, limits::max_held_instances);
      break;
    case Verb::remove_stacks:
      if (!field.is(Node::Kind::text)) (void)field.integer(0, limits::max_value, 1);
      action.subject = keys.optional("effect").id_in<std::int32_t>(catalog.effects);
      break;
    case Verb::summon:
      action.subject = field.id_in<std::int32_t>(catalog.unit_types);
      action.count = keys.optional("count").integer(0, limits::max_value, 1);
      break;
    case Verb::terrain:
      action.subject = number(setup.terrain(field));
      action.amount = setup.formula(keys.optional("radius"), reads);
      if (const Field at = keys.optional("at")) action.at = at.position(catalog);
      if (const Field only = keys.optional("only")) action.only = setup.terrains(only);
      break;
    case Verb::move: {
      action.subject = number(field.choice(way_names, Way::behind));
      action.amount = setup.formula(
          Way{action.subject} == Way::behind ? keys.optional("distance") : keys.required("distance"), reads);
      const bool moves_holder = action.to == Party::holder && action.selector == SelectorId::none;
      action.anchor =
          ComponentSetup::party(keys.optional("anchor"), reads, usual_anchor(moves_holder, reads));
    }
  }
}

void Script::foresee(ComponentSetup& setup, const Frequency& frequency) const {
  using Kind = Prospect::Kind;
  for (const ScriptedAction& action : actions_) {
    Prospect prospect{.amount = action.amount,
                      .subject = action.subject,
                      .frequency = frequency,
                      .tags = action.tags,
                      .to = action.to,
                      .selector = action.selector,
                      .condition = condition_};
    switch (action.verb) {
      case Verb::damage: prospect.kind = Kind::damage; break;
      case Verb::heal: prospect.kind = Kind::heal; break;
      case Verb::add: prospect.kind = Kind::add; break;
      case Verb::apply: prospect.kind = Kind::apply; break;
      case Verb::dispel: prospect.kind = Kind::remove; break;
      case Verb::summon:
        prospect.kind = Kind::summon;
        prospect.amount = Formula::constant(Fixed::whole(action.count));
        break;
      default: continue;
    }
    setup.foresee(std::move(prospect));
  }
}

void Script::act(Instance& instance, const ScriptedAction& action, UnitId to, const Inputs& inputs) {
  const Fixed amount = instance.evaluate(action.amount, inputs);
  const std::int32_t stacks = amount.raw / Fixed::scale;
  switch (action.verb) {
    case Verb::damage: instance.damage(to, amount, DamageTypeId{action.subject}); break;
    case Verb::heal: instance.heal(to, amount); break;
    case Verb::add: instance.add(to, AttributeId{action.subject}, amount); break;
    case Verb::apply: instance.apply(to, EffectId{action.subject}, stacks); break;
    case Verb::dispel: instance.dispel(to, action.tags, action.count); break;
    case Verb::remove_stacks:
      if (EffectId{action.subject} == EffectId::none) {
        instance.remove_stacks(stacks);
      } else {
        instance.remove_stacks_of(to, EffectId{action.subject}, stacks);
      }
      break;
    case Verb::summon: instance.summon(to, UnitTypeId{action.subject}, action.count); break;
    case Verb::terrain:
      instance.change_terrain(to, action.at, amount, static_cast<TerrainId>(action.subject), action.only);
      break;
    case Verb::move:
      instance.move(to, Way{action.subject}, instance.party(action.anchor, inputs), amount);
      break;
  }
}

bool Script::run(Instance& instance, const Inputs& inputs) const {
  if (!instance.passes(condition_, inputs)) return false;
  for (const ScriptedAction& action : actions_) {
    if (action.selector == SelectorId::none) {
      act(instance, action, instance.party(action.to, inputs), inputs);
      continue;
    }
    Inputs each = inputs;
    for (const UnitId unit : instance.select(action.selector, inputs)) {
      each.it = unit;
      ++each.nth;
      act(instance, action, unit, each);
    }
  }
  return true;
}

}  // namespace phalanx::sim::components

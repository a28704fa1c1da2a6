#include "components/script.hpp"

#include <algorithm>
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
  for (const Field& entry : actions.list()) lines_.push_back(read_line(setup, entry, reads));
}

Script::Line Script::read_line(ComponentSetup& setup, const Field& entry, Reads reads) {
  static constexpr std::array<std::string_view, 8> verbs{"damage", "heal",          "add",    "apply",
                                                         "dispel", "remove_stacks", "summon", "move"};
  Keys keys(entry, "an action");
  const std::size_t verb = keys.one_of(verbs);
  if (verb == verbs.size()) {
    for (const std::string_view key :
         {"to", "type", "attribute", "count", "stacks", "effect", "distance", "anchor"})
      keys.optional(key);
    keys.reject_unknown();
    return {};
  }
  Line line{.verb = static_cast<Verb>(verb)};
  const Field to = keys.optional("to");
  if (setup.names_selector(to)) {
    line.selector = setup.selector(to, reads);
    reads.it = true;
  } else {
    line.to = ComponentSetup::party(to, reads, Party::holder);
  }
  read_verb(setup, keys, keys.optional(verbs[verb]), reads, line);
  const bool goes_elsewhere = line.to != Party::holder || line.selector != SelectorId::none;
  if (line.verb == Verb::remove_stacks && goes_elsewhere && !keys.optional("effect"))
    to.error(
        "must be the holder, since remove_stacks takes stacks from this effect unless 'effect' names "
        "another");
  keys.reject_unknown();
  return line;
}

void Script::read_verb(ComponentSetup& setup, Keys& keys, const Field& field, Reads reads, Line& line) {
  const Catalog& catalog = setup.catalog();
  if (line.verb <= Verb::add || line.verb == Verb::remove_stacks) line.amount = setup.formula(field, reads);
  switch (line.verb) {
    case Verb::damage: line.subject = number(setup.damage_type(keys.optional("type"))); break;
    case Verb::heal: break;
    case Verb::add: line.subject = keys.required("attribute").id_in<std::int32_t>(catalog.attributes); break;
    case Verb::apply:
      line.subject = field.id_in<std::int32_t>(catalog.effects);
      line.amount = setup.formula(keys.optional("stacks"), reads);
      if (!line.amount) line.amount = Formula::constant(Fixed::whole(1));
      break;
    case Verb::dispel:
      line.tags = setup.tags(field);
      line.count = keys.optional("count").integer(0, limits::max_value, limits::max_held_instances);
      break;
    case Verb::remove_stacks:
      if (!field.is(Node::Kind::text)) (void)field.integer(0, limits::max_value, 1);
      line.subject = keys.optional("effect").id_in<std::int32_t>(catalog.effects);
      break;
    case Verb::summon:
      line.subject = field.id_in<std::int32_t>(catalog.unit_types);
      line.count = keys.optional("count").integer(0, limits::max_value, 1);
      break;
    case Verb::move: {
      line.subject = number(field.choice(way_names, Way::behind));
      line.amount = setup.formula(
          Way{line.subject} == Way::behind ? keys.optional("distance") : keys.required("distance"), reads);
      const bool moves_holder = line.to == Party::holder && line.selector == SelectorId::none;
      line.anchor = ComponentSetup::party(keys.optional("anchor"), reads, usual_anchor(moves_holder, reads));
    }
  }
}

void Script::act(Instance& instance, const Line& line, UnitId to, const Inputs& inputs) {
  const Fixed amount = instance.evaluate(line.amount, inputs);
  const std::int32_t stacks = amount.raw / Fixed::scale;
  switch (line.verb) {
    case Verb::damage: instance.damage(to, amount, DamageTypeId{line.subject}); break;
    case Verb::heal: instance.heal(to, amount); break;
    case Verb::add: instance.add(to, AttributeId{line.subject}, amount); break;
    case Verb::apply: instance.apply(to, EffectId{line.subject}, stacks); break;
    case Verb::dispel: instance.dispel(to, line.tags, line.count); break;
    case Verb::remove_stacks:
      if (EffectId{line.subject} == EffectId::none) {
        instance.remove_stacks(stacks);
      } else {
        instance.remove_stacks_of(to, EffectId{line.subject}, stacks);
      }
      break;
    case Verb::summon: instance.summon(to, UnitTypeId{line.subject}, line.count); break;
    case Verb::move: instance.move(to, Way{line.subject}, instance.party(line.anchor, inputs), amount); break;
  }
}

bool Script::run(Instance& instance, const Inputs& inputs) const {
  if (!instance.passes(condition_, inputs)) return false;
  for (const Line& line : lines_) {
    if (line.selector == SelectorId::none) {
      act(instance, line, instance.party(line.to, inputs), inputs);
      continue;
    }
    Inputs each = inputs;
    for (const UnitId unit : instance.select(line.selector, inputs)) {
      each.it = unit;
      ++each.nth;
      act(instance, line, unit, each);
    }
  }
  return true;
}

}  // namespace phalanx::sim::components

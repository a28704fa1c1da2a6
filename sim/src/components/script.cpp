#include "components/script.hpp"

#include <array>

namespace phalanx::sim::components {

Script::Script(ComponentSetup& setup, Reads reads) : condition_(setup.formula(setup.optional("if"), reads)) {
  for (const Field& entry : setup.required("do").list()) lines_.push_back(read_line(setup, entry, reads));
}

Script::Line Script::read_line(ComponentSetup& setup, const Field& entry, Reads reads) {
  static constexpr std::array<std::string_view, 7> verbs{"damage", "heal",          "add",   "apply",
                                                         "dispel", "remove_stacks", "summon"};
  static constexpr std::array<std::string_view, 3> parties{"holder", "source", "other"};

  Keys keys(entry, "an action");
  const std::size_t verb = keys.one_of(verbs);
  if (verb == verbs.size()) {
    for (const std::string_view key : {"to", "type", "attribute", "count"}) keys.optional(key);
    keys.reject_unknown();
    return {};
  }
  const Field field = keys.optional(verbs[verb]);
  Line line{.verb = static_cast<Verb>(verb)};
  if (line.verb <= Verb::add) line.amount = setup.formula(field, reads);
  switch (line.verb) {
    case Verb::damage: line.subject = number(setup.damage_type(keys.optional("type"))); break;
    case Verb::heal: break;
    case Verb::add:
      line.subject = keys.required("attribute").id_in<std::int32_t>(setup.catalog().attributes);
      break;
    case Verb::apply: line.subject = field.id_in<std::int32_t>(setup.catalog().effects); break;
    case Verb::dispel:
      line.tags = setup.tags(field);
      line.count = keys.optional("count").integer(0, limits::max_value, limits::max_held_instances);
      break;
    case Verb::remove_stacks: line.count = field.integer(0, limits::max_value, 1); break;
    case Verb::summon:
      line.subject = field.id_in<std::int32_t>(setup.catalog().unit_types);
      line.count = keys.optional("count").integer(0, limits::max_value, 1);
      break;
  }
  const Field to = keys.optional("to");
  line.to = to.choice(parties, Formula::Party::holder);
  if (line.verb == Verb::remove_stacks && line.to != Formula::Party::holder) {
    to.error("must be the holder, since remove_stacks takes stacks from this effect");
  } else if (line.to == Formula::Party::other && !reads.other) {
    to.warn("is 'other', but there is no other party here, so the action does nothing");
  }
  keys.reject_unknown();
  return line;
}

void Script::run(Instance& instance, const Inputs& inputs) const {
  if (!instance.passes(condition_, inputs)) return;
  const std::array parties{instance.holder().id(), instance.source().id(), inputs.other};
  for (const Line& line : lines_) {
    const UnitId to = parties[index(line.to)];
    const Fixed amount = instance.evaluate(line.amount, inputs);
    switch (line.verb) {
      case Verb::damage: instance.damage(to, amount, DamageTypeId{line.subject}); break;
      case Verb::heal: instance.heal(to, amount); break;
      case Verb::add: instance.add(to, AttributeId{line.subject}, amount); break;
      case Verb::apply: instance.apply(to, EffectId{line.subject}); break;
      case Verb::dispel: instance.dispel(to, line.tags, line.count); break;
      case Verb::remove_stacks: instance.remove_stacks(line.count); break;
      case Verb::summon: instance.summon(to, UnitTypeId{line.subject}, line.count); break;
    }
  }
}

}  // namespace phalanx::sim::components

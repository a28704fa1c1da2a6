#include "phalanx/sim/component_setup.hpp"

#include "rules/ascii.hpp"
#include "rules/compilation.hpp"

namespace phalanx::sim {

const Catalog& Vocabulary::catalog() const { return compilation_->rules.catalog; }

void Vocabulary::keep_last_commands() { compilation_->rules.keeps_last_commands = true; }

void Vocabulary::keep_homes() { compilation_->rules.keeps_homes = true; }

void Vocabulary::keep_corpses() { compilation_->rules.keeps_corpses = true; }

void Vocabulary::keep_zones() { compilation_->rules.leaves_zones = true; }

void Vocabulary::error(std::string_view complaint) const {
  place_.diagnostics().error(place_.node()->origin, std::string(complaint));
}

AttributeId Vocabulary::attribute(std::string_view name) const {
  const NameList& attributes = catalog().attributes;
  std::int32_t id = attributes.find(name);
  for (const auto& [alias, attribute] : compilation_->aliases) {
    if (id < 0 && equal_but_for_case(alias, name)) id = number(attribute);
  }
  for (const std::string& candidate : attributes.names()) {
    if (id < 0 && equal_but_for_case(candidate, name)) id = attributes.find(candidate);
  }
  if (id < 0) error("this needs the attribute " + quote(name) + ", which the rules do not define");
  place_.diagnostics().note_use("attribute", attributes.name(id));
  return AttributeId{id};
}

EffectId Vocabulary::effect(std::string_view name) const {
  const EffectId id{catalog().effects.find(name)};
  if (id == EffectId::none) error("this needs the effect " + quote(name) + ", which the rules do not define");
  place_.diagnostics().note_use("effect", name);
  return id;
}

Tags Vocabulary::tag(std::string_view name) const {
  const std::int32_t position = compilation_->rules.tags.find(name);
  return position < 0 ? Tags() : Tags().set(static_cast<std::size_t>(position));
}

ComponentSetup::ComponentSetup(Compilation& compilation, const Field& place, Keys& keys, EffectId effect)
    : Vocabulary(compilation, place),
      keys_(&keys),
      effect_(effect),
      definition_(&compilation.rules.effects[index(effect)]) {}

ComponentSetup::ComponentSetup(Compilation& compilation, const Field& place, Keys& keys, EffectDef& stand_in)
    : Vocabulary(compilation, place), keys_(&keys), effect_(EffectId::none), definition_(&stand_in) {}

Formula ComponentSetup::formula(const Field& field, Reads reads) const {
  return compile_formula(compilation(), field, reads);
}

bool ComponentSetup::names_selector(const Field& field) const {
  field.suggest(compilation().selector_names);
  return field.is(Node::Kind::table) ||
         (field.is(Node::Kind::text) && compilation().selector_names.find(field.text()) >= 0);
}

SelectorId ComponentSetup::selector(const Field& field, Reads reads, Side side) const {
  const SelectorId id = compilation().selector(field, reads, side);
  note_surroundings(id);
  return id;
}

void ComponentSetup::note_surroundings(SelectorId id) const {
  if (id == SelectorId::none || definition().surroundings != SelectorId::none) return;
  const Selector& selector = compilation().rules[id];
  if (selector.within && !selector.at && !selector.picks_the_dead &&
      selector.around <= Formula::Party::source)
    definition().surroundings = id;
}

Formula::Party ComponentSetup::party(const Field& field, Reads reads, Formula::Party fallback) {
  return read_party(field, reads, fallback);
}

Duration ComponentSetup::interval(const Field& field, Duration fallback) const {
  return compilation().interval(field, fallback);
}

Duration ComponentSetup::lifetime(const Field& field) const {
  const Duration time = compilation().duration(field, Duration::permanent());
  if (time == Duration{}) field.error("cannot be instant");
  return time;
}

EffectId ComponentSetup::lasting_effect(const Field& field) const {
  return compilation().lasting_effect(field);
}

DamageTypeId ComponentSetup::damage_type(const Field& field) const {
  return compilation().damage_type(field);
}

AttributeId ComponentSetup::modifiable(const Field& field) const {
  const auto attribute = field.id_in<AttributeId>(catalog().attributes);
  if (is_resource(attribute)) {
    field.error("cannot be " + quote(field.text()) + ", which is a base with no modifiers; did you mean " +
                quote(catalog().attributes.name(number(maximum_of(attribute)))) + "?");
  }
  return attribute;
}

Signal ComponentSetup::signal(const Field& field) const { return compilation().signal(field); }

Tags ComponentSetup::tags(const Field& field) const { return compilation().tags(field); }

Registry::WorkMaker ComponentSetup::work_function(const Field& field) const {
  const Registry& registry = *compilation().registry;
  std::string name = field.is(Node::Kind::integer) ? std::to_string(field.node()->number) : field.text();
  if (name.empty() && !field.is(Node::Kind::text)) return {};
  for (const auto& [position, registered] : registry.work_function_names()) {
    const std::string digits = std::to_string(position);
    field.declare({.kind = ValueForm::Kind::only_choice, .words = std::array{std::string_view(digits)}});
    if (name == digits) name = registered;
  }
  const auto* make = find_registered(compilation(), registry.work_functions(), field, name, "work function");
  return make != nullptr ? *make : Registry::WorkMaker();
}

TerrainId ComponentSetup::terrain(const Field& field) const {
  return static_cast<TerrainId>(std::max(field.id_in<std::int32_t>(compilation().terrain_names), 0));
}

TerrainSet ComponentSetup::terrains(const Field& field) const { return compilation().terrain_set(field); }

Duration ComponentSetup::table_step() const { return compilation().rules.settings.table_step; }

bool ComponentSetup::is_instant() const { return definition().is_instant(); }

bool ComponentSetup::is_permanent() const {
  return definition().duration == Duration::permanent() && definition().until.is_empty();
}

bool ComponentSetup::picks_the_dead(SelectorId selector) const {
  return selector != SelectorId::none && compilation().rules[selector].picks_the_dead;
}

std::size_t ComponentSetup::reserve_slot(bool holds_a_unit) {
  if (holds_a_unit) definition().unit_slots.push_back(definition().state_slots);
  return definition().state_slots++;
}

Slot<Fixed> ComponentSetup::potency(Formula formula, Fixed neutral, AttributeId attribute) {
  const Slot<Fixed> frozen = slot<Fixed>();
  definition().potencies.push_back({std::move(formula), frozen.index, neutral, attribute});
  return frozen;
}

Slot<Fixed> ComponentSetup::shield(Formula amount) {
  foresee({.kind = Prospect::Kind::shield, .amount = amount, .per_stack = true});
  const Slot<Fixed> full = potency(std::move(amount));
  const Slot<Fixed> left = slot<Fixed>();
  definition().shields.push_back({full.index, left.index});
  return left;
}

void ComponentSetup::pulse(const Beat& beat) {
  ensure(beat.every.is_counted() && beat.every.count > 0, "a beat has an interval");
  part_.beat = beat;
  hook(beat.every.in_turns() ? Hook::turn_pulse : Hook::tick_pulse);
}

void ComponentSetup::suppress(const Tags& tags) {
  definition().suppresses |= tags;
  if (tags.any()) foresee({.kind = Prospect::Kind::remove, .tags = tags});
  hook(Hook::immunity);
}

void ComponentSetup::foresee(Prospect prospect) { definition().prospects.push_back(std::move(prospect)); }

void ComponentSetup::may_block(std::uint32_t controls) { compilation().rules.blocks |= controls; }

void ComponentSetup::may_transform() { compilation().rules.transforms = true; }

void ComponentSetup::may_convert() { compilation().rules.converts = true; }

void ComponentSetup::force_walk(Way way) {
  definition().walk = way;
  hook(Hook::drive);
}

void ComponentSetup::give_aura(const Field& effect, Fixed radius, Side affects, SelectorId selector) {
  compilation().rules.auras.push_back(
      {effect_, compilation().lasting_effect(effect), radius, affects, selector});
  if (picks_the_dead(selector)) keys().error("cannot pick the dead, since a corpse holds no effects");
  if (selector == SelectorId::none) {
    selector = compilation().add_selector({.side = affects, .within = Formula::constant(radius)});
    note_surroundings(selector);
  }
  foresee({.kind = Prospect::Kind::apply,
           .amount = Formula::constant(Fixed::whole(1)),
           .subject = number(compilation().rules.auras.back().effect),
           .selector = selector});
}

void ComponentSetup::last_at_least(std::int32_t ticks) {
  EffectDef& effect = definition();
  if (!effect.duration_scales) effect.duration = Duration::ticks(std::max(effect.duration.count, ticks));
}

}  // namespace phalanx::sim

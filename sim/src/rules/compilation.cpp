#include "rules/compilation.hpp"

namespace phalanx::sim {

Duration Compilation::interval(const Field& field, Duration fallback) const {
  const Duration read = duration(field, fallback);
  if (!field || read.is_counted()) return read;
  field.error("must be a length of time, so neither instant nor permanent");
  return fallback;
}

std::int32_t Compilation::ticks(const Field& field, std::int32_t fallback) const {
  const Duration read = interval(field, Duration::ticks(fallback));
  if (read.in_turns()) field.error("cannot be in turns");
  return read.count;
}

Tags Compilation::tags(const Field& field) const {
  Tags found;
  for (const Field& entry : field.list()) {
    const std::string name = entry.text();
    if (const std::int32_t tag = rules.tags.find(name); tag >= 0) {
      found.set(static_cast<std::size_t>(tag));
    } else if (entry.is(Node::Kind::text)) {
      entry.warn("names the tag " + quote(name) + ", which nothing has" +
                 entry.diagnostics().suggest(name, rules.tags.names()));
    }
  }
  return found;
}

DamageTypeId Compilation::damage_type(const Field& field) const {
  return field ? field.id_in<DamageTypeId>(rules.catalog.damage_types) : DamageTypeId::physical;
}

EffectId Compilation::lasting_effect(const Field& field) {
  const auto effect = field.id_in<EffectId>(rules.catalog.effects);
  if (effect != EffectId::none) must_last.emplace_back(field, effect);
  return effect;
}

}  // namespace phalanx::sim

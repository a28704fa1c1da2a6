#include "rules/compilation.hpp"

#include <algorithm>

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

Signal Compilation::signal(const Field& field) const {
  const Signal named = field.choice(signal_names, Signal::damage_taken);
  if ((named == Signal::turn_start || named == Signal::turn_end) && !rules.catalog.turns) {
    field.warn("names an event that never comes without turns = true under [rules]");
  }
  return named;
}

std::vector<EffectId> read_passives(Keys& keys, const Rules& rules) {
  const Field field = keys.optional("passives", "Effects that a unit holds from birth.");
  std::vector<EffectId> passives = field.ids_in<EffectId>(rules.catalog.effects);
  for (const EffectId effect : passives) {
    if (!rules[effect].is_instant()) continue;
    field.warn("has the instant effect " + quote(rules.catalog.effects.name(number(effect))) +
               ", which does nothing there");
  }
  return passives;
}

std::vector<ItemId> read_equipped(Keys& keys, const Rules& rules) {
  std::vector<ItemId> worn;
  // The word is not reserved, so a game's attribute of this name keeps its meaning.
  if (rules.catalog.attributes.find("equipped") >= 0) return worn;
  const NameList& names = rules.catalog.items;
  for (const Field& entry : keys.optional("equipped", "Items that a unit wears from birth.").list()) {
    const auto item = entry.id_in<ItemId>(names);
    if (item == ItemId::none) continue;
    const auto rival =
        std::ranges::find_if(worn, [&](ItemId other) { return rules[item].shares_slot_with(rules[other]); });
    if (!rules[item].can_be_worn()) {
      entry.error("has " + quote(entry.text()) + ", which has no 'equip' or 'slot'; list it under 'items'");
    } else if (rival != worn.end()) {
      entry.error("has " + quote(names.name(number(*rival))) + " and " + quote(entry.text()) +
                  ", which take the same slot");
    } else {
      worn.push_back(item);
    }
  }
  return worn;
}

Tags Compilation::tags(const Field& field) const {
  Tags found;
  for (const Field& entry : field.list()) {
    entry.suggest(rules.tags);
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

Tags Compilation::tags_of(const Label& label) const {
  Tags found;
  for (const std::string& name : label.tags) {
    if (const std::int32_t tag = rules.tags.find(name); tag >= 0) found.set(static_cast<std::size_t>(tag));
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

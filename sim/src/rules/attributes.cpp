#include <array>

#include "rules/compilation.hpp"

namespace phalanx::sim {
namespace {

struct BuiltInAttribute {
  std::string_view name;
  std::string_view help;
  std::int32_t initial_thousandths = 0;
  bool may_be_negative = false;
};

constexpr std::array<BuiltInAttribute, index(AttributeId::radius) + 1> attribute_table{{
    {"hp", "Health at birth; `max_hp` by default."},
    {"mana", "Mana at birth; `max_mana` by default."},
    {"ap", "Action points at birth; `max_ap` by default."},
    {"max_hp", "The most health; 100 by default.", 100'000},
    {"max_mana", "The most mana."},
    {"max_ap", "The action points that each turn gives."},
    {"hp_regen", "Health gained each second.", 0, true},
    {"mana_regen", "Mana gained each second.", 0, true},
    {"armor", "Physical damage is multiplied by 100 / (100 + armor).", 0, true},
    {"resist", "Magic damage is multiplied by 100 / (100 + resist).", 0, true},
    {"power", "A number for formulas to scale by, as in `source.power`.", 0, true},
    {"lifesteal", "The part of its damage that the unit is healed by.", 0, true},
    {"cooldown_scale", "Multiplies its cooldowns; 1 by default.", 1000},
    {"duration_dealt", "Multiplies the duration of the effects that it applies; 1 by default.", 1000},
    {"duration_taken", "Multiplies the duration of the effects that it gets; 1 by default.", 1000},
    {"attack_ap", "What an attack costs in turns; 1 by default.", 1000},
    {"move_ap", "What each unit of distance costs in turns; 1 by default.", 1000},
    {"attack", "The damage of an attack. A unit with 0 never attacks."},
    {"attack_speed", "Attacks a second; 1 by default.", 1000},
    {"range", "How far it attacks, centre to centre; 1.5 by default.", 1500},
    {"vision", "How far it sees; 12 by default, or `range` if that is more.", 12'000},
    {"move_speed", "How far it walks in a second."},
    {"radius", "The size of its body; 0.5 by default. With 0 it has none.", 500},
}};

AttributeDef built_in_definition(AttributeId id) {
  if (index(id) >= attribute_table.size()) return {.initial = Fixed{}};
  if (is_resource(id)) return {.min = Fixed{}};
  const BuiltInAttribute& entry = attribute_table[index(id)];
  return {.initial = Fixed{entry.initial_thousandths},
          .min = entry.may_be_negative ? Fixed::lowest() : Fixed{}};
}

}  // namespace

std::span<const std::string_view> built_in_attributes() {
  static constexpr auto names = [] {
    std::array<std::string_view, attribute_table.size()> list;
    std::ranges::transform(attribute_table, list.begin(), &BuiltInAttribute::name);
    return list;
  }();
  return names;
}

AttributeDef read_attribute(Keys& keys, AttributeId id) {
  AttributeDef attribute = built_in_definition(id);
  (void)keys.optional("private", "Under fog, whether enemies are kept from its value.").flag();
  const Field initial = keys.optional("default", "The base of a unit that does not set it.");
  if (initial) attribute.initial = initial.amount();
  attribute.has_own_default = static_cast<bool>(initial);
  if (is_resource(id)) return attribute;

  const Field min = keys.optional("min", "The least that it can be.");
  attribute.min = attribute.min == Fixed{} ? min.size() : min.amount(attribute.min);
  attribute.max = keys.optional("max", "The most that it can be.").amount(attribute.max);
  if (attribute.min > attribute.max) {
    keys.error("has a min above its max");
    attribute.max = attribute.min;
  }
  const Fixed within = std::clamp(attribute.initial.value_or(Fixed{}), attribute.min, attribute.max);
  if (initial && within != attribute.initial) initial.error("must be within the attribute's min and max");
  attribute.initial = within;
  return attribute;
}

std::vector<std::pair<AttributeId, Fixed>> read_overrides(Keys& keys, const Rules& rules) {
  std::vector<std::pair<AttributeId, Fixed>> overrides;
  for (std::size_t i = 0; i < rules.attributes.size(); ++i) {
    const Field field =
        keys.optional(rules.catalog.attributes.names()[i],
                      i < attribute_table.size() ? attribute_table[i].help : "An attribute of this game.");
    if (!field) continue;
    keys.diagnostics().note_use("attribute", field.name());
    const Fixed written = field.amount(std::max(Fixed{}, rules.attributes[i].min));
    const Fixed within = std::clamp(written, rules.attributes[i].min, rules.attributes[i].max);
    if (within != written) field.warn("is past the attribute's limits, and counts as " + to_string(within));
    overrides.emplace_back(static_cast<AttributeId>(i), within);
  }
  return overrides;
}

}  // namespace phalanx::sim

#include <array>

#include "rules/compilation.hpp"

namespace phalanx::sim {
namespace {

struct BuiltInAttribute {
  std::string_view name;
  std::int32_t initial_thousandths = 0;
  bool may_be_negative = false;
};

constexpr std::array<BuiltInAttribute, index(AttributeId::radius) + 1> attribute_table{{
    {"hp"},
    {"mana"},
    {"ap"},
    {"max_hp", 100'000},
    {"max_mana"},
    {"max_ap"},
    {"hp_regen", 0, true},
    {"mana_regen", 0, true},
    {"armor", 0, true},
    {"resist", 0, true},
    {"power", 0, true},
    {"lifesteal", 0, true},
    {"cooldown_scale", 1000},
    {"duration_dealt", 1000},
    {"duration_taken", 1000},
    {"attack_ap", 1000},
    {"move_ap", 1000},
    {"attack"},
    {"attack_speed", 1000},
    {"range", 1500},
    {"vision", 12'000},
    {"move_speed"},
    {"radius", 500},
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
  keys.optional("private");
  const Field initial = keys.optional("default");
  if (initial) attribute.initial = initial.amount();
  attribute.has_own_default = static_cast<bool>(initial);
  if (is_resource(id)) return attribute;

  const Field min = keys.optional("min");
  attribute.min = attribute.min == Fixed{} ? min.size() : min.amount(attribute.min);
  attribute.max = keys.optional("max").amount(attribute.max);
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
    const Field field = keys.optional(rules.catalog.attributes.names()[i]);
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

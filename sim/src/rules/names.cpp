#include <algorithm>
#include <array>

#include "rules/ascii.hpp"
#include "rules/compilation.hpp"

namespace phalanx::sim {
namespace {

constexpr std::array<std::string_view, 3> built_in_damage_types{"physical", "magic", "true"};

constexpr std::array<std::string_view, 2> built_in_terrains{"floor", "wall"};

void check_name(const Field& place, std::string_view name) {
  if (name.empty() || name.size() > limits::max_name_bytes || std::ranges::any_of(name, is_control)) {
    place.diagnostics().error(place.node()->origin, quote(name) + " cannot be a name: names have 1 to " +
                                                        std::to_string(limits::max_name_bytes) +
                                                        " bytes and no control characters");
  }
}

Field member_of(const Field& table, std::string_view key) {
  return {table ? table.node()->find(key) : nullptr, std::string(key), table.diagnostics()};
}

std::vector<Field> definitions_in(const Field& section, std::span<const std::string_view> built_in = {},
                                  std::size_t most = limits::max_definitions) {
  std::vector<Field> fields;
  for (const std::string_view name : built_in) {
    fields.push_back(member_of(section, name));
    section.diagnostics().note_use(section.name(), name);
  }
  for (const Field& member : section.members()) {
    check_name(member, member.name());
    if (std::ranges::find(built_in, member.name()) == built_in.end()) fields.push_back(member);
  }
  if (fields.size() > most) {
    section.error("has " + std::to_string(fields.size()) + " definitions, and the limit is " +
                  std::to_string(most));
    fields.erase(fields.begin() + static_cast<std::ptrdiff_t>(most), fields.end());
  }
  return fields;
}

// Effects with an id come first, then the rest by name, then the rows of buff tables.
void sort_in_held_order(std::vector<Field>& effects) {
  const auto rank = [](const Field& effect) -> std::pair<int, std::int64_t> {
    if (const Node* id = effect.node()->find("id"); id != nullptr) return {0, id->number};
    if (const Node* row = effect.node()->find("table_row"); row != nullptr) return {2, row->number};
    return {1, 0};
  };
  std::ranges::stable_sort(effects, {}, rank);
  for (std::size_t i = 1; i < effects.size(); ++i) {
    const Field id = member_of(effects[i], "id");
    if (id.is(Node::Kind::integer) && rank(effects[i]) == rank(effects[i - 1])) {
      id.error("of effect " + quote(effects[i].name()) + " is also that of " + quote(effects[i - 1].name()));
    }
  }
}

std::vector<std::string> declare_tags(NameList& tags, const Field& definition) {
  std::vector<std::string> names;
  for (const Field& entry : member_of(definition, "tags").list()) {
    entry.suggest(tags);
    const std::string name = entry.text();
    if (!entry.is(Node::Kind::text)) continue;
    check_name(entry, name);
    names.push_back(name);
    if (tags.find(name) >= 0) continue;
    if (tags.size() < limits::max_tags) {
      tags.add({name});
    } else {
      entry.error("passes the limit of " + std::to_string(limits::max_tags) + " different tags");
    }
  }
  return names;
}

void declare(NameList& names, const std::vector<Field>& definitions, NameList* tags = nullptr) {
  for (const Field& definition : definitions) {
    Label label{definition.name()};
    const Field meta = member_of(definition, "meta");
    if (meta.is(Node::Kind::table)) {
      label.meta = *meta.node();
    } else if (meta) {
      meta.error("must be a table");
    }
    if (names.kind() == "attribute" || names.kind() == "effect")
      label.is_private =
          member_of(definition, "private").is(Node::Kind::flag) && member_of(definition, "private").flag();
    if (tags != nullptr) label.tags = declare_tags(*tags, definition);
    names.add(std::move(label));
  }
}

}  // namespace

std::span<const std::string_view> reserved_words() {
  static constexpr std::array<std::string_view, 32> words{"abilities",
                                                          "alive",
                                                          "at",
                                                          "base",
                                                          "blocked",
                                                          "columns",
                                                          "count",
                                                          "damage_type",
                                                          "dealt",
                                                          "effects",
                                                          "has",
                                                          "is",
                                                          "items",
                                                          "jitter",
                                                          "keep_distance",
                                                          "meta",
                                                          "on_hit",
                                                          "passives",
                                                          "projectile_speed",
                                                          "remaining",
                                                          "retarget",
                                                          "shield",
                                                          "spacing",
                                                          "stacks",
                                                          "tags",
                                                          "target",
                                                          "team",
                                                          "tick",
                                                          "uids",
                                                          "unit",
                                                          "x",
                                                          "y"};
  return words;
}

Sections declare_names(Compilation& compilation, Keys& document) {
  Sections sections{
      .attributes =
          definitions_in(document.optional("attribute"), built_in_attributes(), limits::max_attributes),
      .damage_types = definitions_in(document.optional("damage"), built_in_damage_types),
      .unit_types = definitions_in(document.optional("unit")),
      .effects = definitions_in(document.optional("effect")),
      .abilities = definitions_in(document.optional("ability")),
      .items = definitions_in(document.optional("item")),
      .zones = document.optional("zone").list(limits::max_definitions),
      .terrains = definitions_in(document.optional("terrain"), built_in_terrains, limits::max_terrains),
      .selectors = definitions_in(document.optional("selector")),
      .overrides = definitions_in(document.optional("conduct")),
  };
  sort_in_held_order(sections.effects);
  // Only rules that speak of fog have it, so that it costs the others nothing.
  const Field settings = document.optional("rules");
  if (member_of(settings, "fog") && !member_of(document.optional("attribute"), "true_sight"))
    sections.attributes.push_back(member_of(document.optional("attribute"), "true_sight"));
  if (member_of(settings, "fog")) document.diagnostics().note_use("attribute", "true_sight");
  for (const Field& attribute : sections.attributes) {
    if (std::ranges::find(reserved_words(), attribute.name()) != reserved_words().end()) {
      attribute.error("is a reserved word, and cannot be an attribute's name");
    }
  }

  Rules& rules = compilation.rules;
  declare(rules.catalog.attributes, sections.attributes);
  declare(rules.catalog.damage_types, sections.damage_types);
  declare(rules.catalog.effects, sections.effects, &rules.tags);
  declare(rules.catalog.unit_types, sections.unit_types, &rules.tags);
  declare(rules.catalog.abilities, sections.abilities);
  declare(rules.catalog.items, sections.items);
  declare(rules.override_names, sections.overrides);
  declare(compilation.terrain_names, sections.terrains);
  if (document.optional("map")) rules.catalog.terrains = compilation.terrain_names;
  for (const Field& zone : sections.zones) declare_tags(rules.tags, zone);

  for (const std::string_view name : built_in_selectors) compilation.selector_names.add({std::string(name)});
  for (const Field& selector : sections.selectors) {
    const std::string& name = selector.name();
    // Format 1 lets a selector be called "summoner", so where either may stand that name means the selector.
    const bool is_party = std::ranges::count(party_names, name) > 0 && name != "summoner";
    if (std::ranges::count(built_in_selectors, name) > 0 || is_party || name == "self" || name == "point")
      selector.error("is a reserved word, and cannot be a selector's name");
  }
  declare(compilation.selector_names, sections.selectors);

  for (const Field& alias : document.optional("aliases").members()) {
    compilation.aliases.emplace_back(alias.name(), alias.id_in<AttributeId>(rules.catalog.attributes));
  }
  return sections;
}

}  // namespace phalanx::sim

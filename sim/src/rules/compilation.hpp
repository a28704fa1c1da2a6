#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "phalanx/sim/component_setup.hpp"
#include "phalanx/sim/formula.hpp"
#include "phalanx/sim/keys.hpp"
#include "phalanx/sim/rules.hpp"
#include "phalanx/sim/setup.hpp"

namespace phalanx::sim {

/// In the order of SelectorId.
inline constexpr std::array<std::string_view, 5> built_in_selectors{"allies", "enemies", "all",
                                                                    "nearest_ally", "nearest_enemy"};

/// Rules while they are being compiled. Every name is known before any definition is read.
struct Compilation {
  Rules rules;
  const Registry* registry = nullptr;
  std::vector<std::pair<std::string, AttributeId>> aliases;
  std::set<std::string> needs;
  NameList selector_names{"selector"};
  NameList groups{"group"};
  /// The catalog gets them only with a map, but rules that some scenarios play without one may name them.
  NameList terrain_names{"terrain"};
  /// Effects that auras, zones or equipment give, which is checked once all effects are read.
  std::vector<std::pair<Field, EffectId>> must_last;
  /// The salt of the next `chance`. It starts anew from each definition's name, so that editing one
  /// definition leaves the rolls of the others alone.
  std::uint64_t next_salt = 0;
  /// Whether any formula so far has a `chance` or a `random`.
  bool can_roll = false;

  [[nodiscard]] Duration duration(const Field& field, Duration fallback) const {
    return read_duration(field, rules.catalog, rules.settings.table_step, fallback);
  }
  /// A duration in ticks or turns.
  [[nodiscard]] Duration interval(const Field& field, Duration fallback) const;
  /// A duration in ticks, or `fallback` ticks.
  [[nodiscard]] std::int32_t ticks(const Field& field, std::int32_t fallback) const;
  [[nodiscard]] Signal signal(const Field& field) const;
  [[nodiscard]] Tags tags(const Field& field) const;
  /// The tags that were declared with a definition.
  [[nodiscard]] Tags tags_of(const Label& label) const;
  [[nodiscard]] DamageTypeId damage_type(const Field& field) const;
  [[nodiscard]] TerrainSet terrain_set(const Field& field) const;
  EffectId lasting_effect(const Field& field);
  /// A name or a table. `side` is for a table that has none.
  SelectorId selector(const Field& field, Reads reads, Side side = Side::enemies);
  SelectorId add_selector(Selector selector);
};

/// The tables of each kind of definition, in the order of their ids. A built-in one that the document
/// does not mention is an absent field.
struct Sections {
  std::vector<Field> attributes;
  std::vector<Field> damage_types;
  std::vector<Field> unit_types;
  std::vector<Field> effects;
  std::vector<Field> abilities;
  std::vector<Field> items;
  std::vector<Field> zones;
  std::vector<Field> terrains;
  /// The built-in selectors are not among these.
  std::vector<Field> selectors;
  std::vector<Field> overrides;
};

inline constexpr std::string_view meta_help =
    "Your own data, such as an icon. Clients receive it, and the battle ignores it.";

/// Fills the catalog's lists and the tags.
Sections declare_names(Compilation& compilation, Keys& document);

AttributeDef read_attribute(Keys& keys, AttributeId id);
Formula read_damage_type(Compilation& compilation, Keys& keys, DamageTypeId id);
/// Selectors are read before any other definition.
void read_named_selectors(Compilation& compilation, std::span<const Field> definitions);
Formula::Party read_party(const Field& field, Reads reads, Formula::Party fallback);
UnitDef read_unit(Compilation& compilation, Keys& keys, UnitTypeId id);
AbilityDef read_ability(Compilation& compilation, Keys& keys);
/// Reads an ability's `do`. The components define it, since their actions are the same.
std::shared_ptr<const components::Script> read_own_actions(ComponentSetup& setup, const Field& actions);
ItemDef read_item(Compilation& compilation, Keys& keys, NameList& slots);
/// Reads the terrains, and the map if there is one. It comes before any definition that names a cell.
void read_map(Compilation& compilation, const Field& table, std::span<const Field> terrains);
ZoneDef read_zone(Compilation& compilation, Keys& keys);
/// Fills in `rules.effects[id]`.
void read_effect(Compilation& compilation, Keys& keys, EffectId id);

/// Reads the passives of a unit type or a spawn. Effects must have been read.
std::vector<EffectId> read_passives(Keys& keys, const Rules& rules);

/// Reads the gear of a unit type or a spawn. Items must have been read.
std::vector<ItemId> read_equipped(Keys& keys, const Rules& rules);
/// The attributes that a unit type or a spawn sets.
std::vector<std::pair<AttributeId, Fixed>> read_overrides(Keys& keys, const Rules& rules);

/// A key of a unit type or a spawn that is no reserved word, so that a game's attribute of its name keeps its
/// meaning.
inline Field unless_an_attribute(Keys& keys, std::string_view key, const Rules& rules,
                                 std::string_view help) {
  return rules.catalog.attributes.find(key) < 0 ? keys.optional(key, help)
                                                : Field(nullptr, std::string(key), keys.diagnostics());
}

OverrideDef read_override(Compilation& compilation, Keys& keys);
/// Reads a unit type's `conduct`, whose overrides may be written in place.
std::vector<OverrideId> read_conduct(Compilation& compilation, const Field& list);
/// The same for a spawn, which can only name them.
std::vector<OverrideId> read_named_conduct(const Field& list, const Rules& rules);
/// Reads the `computer` of a unit type, an ability or an item.
Preference read_preference(Compilation& compilation, const Field& table);
void read_computer(Compilation& compilation, const Field& table);

std::vector<SeatSetup> read_seats(const Field& list);
/// Reads a spawn's `seat`. `seats` are those that are written.
std::optional<SeatId> read_owner(const Field& field, Team team, std::span<const SeatSetup> seats);
void check_seats_have_teams(const Field& list, const Setup& setup);

/// How many rows of state one unit of a spawn is born with, at most.
std::int64_t rows_for_a_unit(const Rules& rules, const Spawn& spawn);
Fixed starting_radius(const Rules& rules, const Spawn& spawn);
/// Reports each spawn that puts a unit where it cannot stand on the map. `entries` are the spawns as written.
void check_starting_places(const Setup& setup, const Rules& rules, std::span<const Field> entries);

/// The entry of a registry that a field names, noted in `needs` if it is a game's own. Null if none.
template <class Maker>
const Maker* find_registered(Compilation& compilation, const Registry::Entries<Maker>& entries,
                             const Field& field, const std::string& name, const std::string& kind) {
  if (field.diagnostics().listener() != nullptr) {
    std::vector<std::string_view> words;
    words.reserve(entries.size());
    for (const auto& entry : entries) words.push_back(entry.first);
    field.declare({.kind = ValueForm::Kind::only_choice, .words = words});
  }
  const auto found = entries.find(name);
  if (found == entries.end()) {
    std::vector<std::string> names;
    names.reserve(entries.size());
    for (const auto& entry : entries) names.push_back(entry.first);
    field.error("names the unknown " + kind + " " + quote(name) + field.diagnostics().suggest(name, names));
    return nullptr;
  }
  if (!found->second.built_in) compilation.needs.insert(kind + " " + name);
  return &found->second.make;
}

/// A number or a formula, in an effect. Empty if the field is absent or wrong.
Formula compile_formula(Compilation& compilation, const Field& field, Reads reads);

/// Compiles the formula of a damage type, whose `target` stands where an effect's holder does.
Formula compile_damage_formula(Compilation& compilation, const Field& field);

}  // namespace phalanx::sim

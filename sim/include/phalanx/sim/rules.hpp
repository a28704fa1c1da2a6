#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "phalanx/sim/catalog.hpp"
#include "phalanx/sim/definitions.hpp"
#include "phalanx/sim/diagnostics.hpp"
#include "phalanx/sim/document.hpp"
#include "phalanx/sim/registry.hpp"
#include "phalanx/sim/result.hpp"

namespace phalanx::sim {

/// Compiled, read-only rules. Any number of battles on any threads may share them.
struct Rules {
  Catalog catalog;
  /// The canonical bytes of the document that these were compiled from.
  std::string encoded;
  /// `hash_bytes(encoded)`.
  std::uint64_t hash = 0;
  /// The game's own components, work functions and commands that the rules name, sorted, such as
  /// "component leech".
  std::vector<std::string> needs;

  Settings settings;
  NameList tags{"tag"};
  std::vector<AttributeDef> attributes;
  std::vector<Formula> damage_formulas;
  std::vector<UnitDef> unit_types;
  std::vector<EffectDef> effects;
  std::vector<AbilityDef> abilities;
  std::vector<ItemDef> items;
  std::vector<ZoneDef> zones;
  std::vector<AuraDef> auras;
  std::vector<Selector> selectors;
  std::vector<std::shared_ptr<const GameCommand>> commands;

  /// What any effect does, so that a battle skips the mechanics that its rules never use.
  Hooks hooks;
  /// Bits of Control.
  std::uint32_t blocks = 0;
  std::size_t state_slots = 0;
  bool keeps_last_commands = false;
  bool has_cast_times = false;
  bool selects_targets = false;
  bool keeps_distances = false;

  [[nodiscard]] const EffectDef& operator[](EffectId id) const { return effects[index(id)]; }
  [[nodiscard]] const UnitDef& operator[](UnitTypeId id) const { return unit_types[index(id)]; }
  [[nodiscard]] const AbilityDef& operator[](AbilityId id) const { return abilities[index(id)]; }
  [[nodiscard]] const ItemDef& operator[](ItemId id) const { return items[index(id)]; }
  [[nodiscard]] const Selector& operator[](SelectorId id) const { return selectors[index(id)]; }
  [[nodiscard]] const AttributeDef& operator[](AttributeId id) const { return attributes[index(id)]; }
};

/// Compiles a table with the keys `rules`, `attribute`, `aliases`, `damage`, `unit`, `effect`,
/// `ability`, `item`, `selector` and `zone`. After errors the result still has every name, so that a scenario
/// can be checked against it, but must not be run.
std::shared_ptr<const Rules> compile_rules(const Node& document, const Registry& registry,
                                           Diagnostics& diagnostics);

/// Compiles `Rules::encoded`, as a client or a recording has it.
Result<std::shared_ptr<const Rules>> decode_rules(std::string_view encoded, const Registry& registry);

/// The built-in attributes, in the order of AttributeId.
std::span<const std::string_view> built_in_attributes();

/// The other words that a game's attribute may not be called.
std::span<const std::string_view> reserved_words();

}  // namespace phalanx::sim

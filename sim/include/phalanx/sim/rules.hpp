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
#include "phalanx/sim/detail/compiled_rules.hpp"
#include "phalanx/sim/diagnostics.hpp"
#include "phalanx/sim/document.hpp"
#include "phalanx/sim/registry.hpp"
#include "phalanx/sim/result.hpp"

namespace phalanx::sim {

/// Compiled, read-only rules. Any number of battles on any threads may share them.
struct Rules : CompiledRules {
  Catalog catalog;
  /// The canonical bytes of the document that these were compiled from.
  std::string encoded;
  /// `hash_bytes(encoded)`.
  std::uint64_t hash = 0;
  /// The game's own components, work functions and commands that the rules name, sorted, such as
  /// "component leech".
  std::vector<std::string> needs;
};

/// Compiles a table with the keys `rules`, `attribute`, `aliases`, `damage`, `unit`, `effect`,
/// `ability`, `item`, `selector`, `zone`, `conduct`, `computer`, `terrain` and `map`. After errors the result
/// still has every name, so that a scenario can be checked against it, but must not be run.
std::shared_ptr<const Rules> compile_rules(const Node& document, const Registry& registry,
                                           Diagnostics& diagnostics);

/// Compiles `Rules::encoded`, as a client or a recording has it.
Result<std::shared_ptr<const Rules>> decode_rules(std::string_view encoded, const Registry& registry);

/// The built-in attributes, in the order of AttributeId.
std::span<const std::string_view> built_in_attributes();

/// The other words that a game's attribute may not be called.
std::span<const std::string_view> reserved_words();

}  // namespace phalanx::sim

#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "phalanx/sim/battle.hpp"
#include "phalanx/sim/document.hpp"
#include "phalanx/sim/ids.hpp"

namespace phalanx::content {

/// One value that a scenario expects of a unit at the end of a tick. An `expect` entry gives one for
/// each of its keys.
struct Expectation {
  enum class Of : std::uint8_t { attribute, x, y, shield, dealt, alive, effects, uids, stacks, blocked };

  sim::Tick tick;
  sim::UnitId unit = sim::UnitId::none;
  Of of = Of::attribute;
  /// The attribute, or the effect whose stacks are meant.
  std::int32_t subject = 0;
  /// As the file has it: "hp", "stacks.burn".
  std::string key;
  /// In the one spelling that each value has: "96.667", "['act', 'move']".
  std::string value;
  sim::Origin origin;
};

/// Why the battle as it stands does not meet the expectation, or nothing if it does. A battle that is
/// over before the expectation's tick does not meet it.
std::optional<std::string> why_unmet(const Expectation& expectation, const sim::Battle& battle,
                                     bool rules_may_summon);

}  // namespace phalanx::content

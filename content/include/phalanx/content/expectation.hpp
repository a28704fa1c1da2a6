#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "phalanx/sim/battle.hpp"
#include "phalanx/sim/document.hpp"
#include "phalanx/sim/ids.hpp"

namespace phalanx::content {

/// The lowest and the highest number that will do, in thousandths.
struct Bounds {
  std::int64_t min = std::numeric_limits<std::int64_t>::min();
  std::int64_t max = std::numeric_limits<std::int64_t>::max();

  [[nodiscard]] bool contains(std::int64_t thousandths) const {
    return thousandths >= min && thousandths <= max;
  }
};

/// One value that a scenario expects of a unit, or of the battle, at the end of a tick. An `expect` entry
/// gives one for each of its keys.
struct Expectation {
  enum class Of : std::uint8_t {
    attribute,
    x,
    y,
    shield,
    dealt,
    alive,
    effects,
    uids,
    stacks,
    blocked,
    winner,
    ending,
    cell,
    seat,
    active_team,
    active_unit,
    team,
    type,
    summoner,
    corpse,
    casting,
    charges,
    cooldowns,
    seen_by
  };

  sim::Tick tick;
  /// None for a value of the whole battle.
  sim::UnitId unit = sim::UnitId::none;
  Of of = Of::attribute;
  /// The attribute, the effect or the ability that is meant, or the ending.
  std::int32_t subject = 0;
  /// As the file has it: "hp", "stacks.burn".
  std::string key;
  /// In the one spelling that each value has: "96.667", "{ min = 1 }", "['act', 'move']".
  std::string value;
  /// One for each number in the value. A value without numbers is compared by its spelling.
  std::vector<Bounds> bounds;
  sim::Origin origin;

  /// Whether a battle that ends before the tick can meet it.
  [[nodiscard]] bool allows_earlier_end() const {
    return of == Of::winner || (of == Of::ending && sim::Ending{subject} != sim::Ending::running);
  }
};

/// Why the battle as it stands does not meet the expectation, or nothing if it does. Play the battle up to
/// the expectation's tick or its own end first.
std::optional<std::string> why_unmet(const Expectation& expectation, const sim::Battle& battle,
                                     bool rules_may_summon);

}  // namespace phalanx::content

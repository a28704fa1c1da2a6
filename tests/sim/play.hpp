#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "phalanx/content/scenario.hpp"
#include "phalanx/sim/battle.hpp"

namespace phalanx::sim::testing {

/// Throws with the diagnostics if the text has errors.
content::Scenario scenario_from(const std::string& toml, const Registry& registry = {});

/// Every error and warning that the text gets, one a line.
std::string complaints_about(const std::string& toml, const Registry& registry = {});

/// A battle from the text of a scenario, for tests that need more than `expect` can say.
struct Play {
  explicit Play(const std::string& toml, const Registry& registry = {})
      : scenario(scenario_from(toml, registry)), battle(scenario.rules, scenario.setup) {}

  /// Runs the script up to `tick` or the end.
  void to(std::int32_t tick);
  /// Runs one tick with this command after the script's.
  Verdict send(const Command& command);

  [[nodiscard]] Row row(std::int32_t unit) const;
  /// In the spelling of the files, such as "96.667".
  [[nodiscard]] std::string value(std::int32_t unit, std::string_view attribute) const;
  [[nodiscard]] Point position(std::int32_t unit) const { return battle.tables().units.position(row(unit)); }
  [[nodiscard]] std::vector<Event> events_of(EventKind kind) const;

  content::Scenario scenario;
  Battle battle;
  std::vector<Event> events;
};

constexpr Point at(std::int32_t x, std::int32_t y) { return {Fixed::whole(x), Fixed::whole(y)}; }

}  // namespace phalanx::sim::testing

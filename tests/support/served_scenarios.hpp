#pragma once

#include <filesystem>
#include <stdexcept>
#include <variant>
#include <vector>

#include "phalanx/client/notice.hpp"
#include "phalanx/content/computer.hpp"
#include "phalanx/content/scenario.hpp"
#include "phalanx/sim/battle.hpp"
#include "phalanx/sim/game_command.hpp"

namespace phalanx::testing {

/// A game's own command. Given any argument, it has a bug.
class Wave final : public sim::GameCommand {
 public:
  explicit Wave(sim::Vocabulary& vocabulary) { vocabulary.keep_last_commands(); }

  sim::Verdict run(sim::Actor& /*actor*/, const sim::Command& command) const override {
    sim::ensure(command.arguments.empty(), "a wave has no arguments");
    return sim::Verdict::done;
  }
};

inline sim::Registry registry_with_wave() { return sim::Registry().add_command<Wave>("wave"); }

/// `path` is from the root of the source tree.
inline content::Scenario scenario_at(const std::filesystem::path& path) {
  sim::Diagnostics diagnostics;
  auto scenario = content::load_scenario(PHALANX_SOURCE_DIR / path, registry_with_wave(), diagnostics);
  if (!scenario) throw std::runtime_error(diagnostics.error_text());
  return *std::move(scenario);
}

inline content::Scenario served_scenario(const std::string& name) {
  return scenario_at("tests/server/scenarios/" + name + ".toml");
}

/// The battle after its last tick, with no server.
inline sim::Battle played_offline(content::Scenario scenario) {
  content::prepare_computers(scenario);
  sim::Battle battle(scenario.rules, scenario.setup);
  while (!battle.is_over()) battle.step(scenario.commands_at(battle.tick() + 1));
  return battle;
}

/// All that a client has told.
struct Notices {
  std::vector<client::Notice> list;

  template <class Kind>
  [[nodiscard]] std::vector<Kind> all() const {
    std::vector<Kind> found;
    for (const client::Notice& notice : list) {
      if (const auto* each = std::get_if<Kind>(&notice)) found.push_back(*each);
    }
    return found;
  }

  /// "ended", a failure's reason, or "playing".
  [[nodiscard]] std::string ending() const {
    if (!all<client::Ended>().empty()) return "ended";
    const auto failures = all<client::Failed>();
    return failures.empty() ? "playing" : failures.front().reason;
  }
};

}  // namespace phalanx::testing

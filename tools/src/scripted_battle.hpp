#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "commands.hpp"
#include "phalanx/content/scenario.hpp"
#include "phalanx/machine/executor.hpp"
#include "phalanx/sim/battle.hpp"

namespace phalanx::tools {

/// The arguments that `run`, `balance` and `bench` share.
struct PlayOptions {
  std::string scenario;
  content::Overrides overrides;
  /// What `--computer` said.
  std::vector<std::string> computer;
  int threads = machine::default_threads();
  bool no_vectors = false;
  bool json = false;

  /// Adds the scenario and what overrides it, and `add_to` also adds how to run it.
  void add_scenario_to(CLI::App& command);
  void add_to(CLI::App& command);
  [[nodiscard]] std::unique_ptr<sim::Executor> make_executor() const;
  /// Prints what is wrong with the scenario, and leaves that in `diagnostics`.
  [[nodiscard]] std::optional<content::Scenario> load_undeployed(const sim::Registry& registry,
                                                                 sim::Diagnostics& diagnostics) const;
  /// The same, and the computer's seats have placed their units.
  [[nodiscard]] std::optional<content::Scenario> load(const sim::Registry& registry) const;
};

/// A scenario's battle with no player in it. The scenario must outlive it.
class ScriptedBattle {
 public:
  explicit ScriptedBattle(const content::Scenario& scenario)
      : scenario_(&scenario), battle_(scenario.rules, scenario.setup) {}

  /// Runs the next tick, with the script's commands.
  const sim::TickReport& step();

  [[nodiscard]] sim::Battle& battle() { return battle_; }
  /// Gives the commands of the last tick.
  [[nodiscard]] std::span<const sim::Command> commands() const { return commands_; }
  [[nodiscard]] std::size_t refused_commands() const { return refusals_.warnings(); }
  /// Warnings of all that went otherwise than the files asked: refused commands and limits that were met.
  /// If a limit was met, it plays part of the battle again to name the effects.
  [[nodiscard]] sim::Diagnostics mishaps() const;

 private:
  const content::Scenario* scenario_;
  sim::Battle battle_;
  std::vector<sim::Command> commands_;
  std::size_t commands_run_ = 0;
  sim::Diagnostics refusals_;
  /// The first few ticks on which a limit was met.
  std::vector<sim::Tick> limit_ticks_;
};

}  // namespace phalanx::tools
